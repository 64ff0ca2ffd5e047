"""Having the operator's own model read memory, and making proposals of what it finds."""
