"""A throwaway store holding a week of an ops host."""
