"""Commands that have commands of their own."""

import click


class Commands(click.Group):
    """A group that answers an unknown command with those that there are."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {args[0]!r}. There are: {', '.join(names)}.")
        return super().resolve_command(ctx, args)
