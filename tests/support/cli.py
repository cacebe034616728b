import json

from click.testing import CliRunner

from shatterkit.cli.main import shatterkit


def run(*arguments):
    """Run the command in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(shatterkit, [*map(str, arguments)], catch_exceptions=False)


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
