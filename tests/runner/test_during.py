import pytest

TURN = """
    steps:
      - turn:
          say: Hi
          delay: 5s
          during: [{%s, http: {get: /api/mem/stats, expect: {json: {episodicMsgs: %d}}}}]
"""


@pytest.mark.parametrize(
    ("moment", "rows"),
    [
        ("at: 0s", 0),
        ("when: provider_asked", 1),
        ("when: {log: 'api.openai.com: open'}, at: 1s", 1),
        ("when: {log: turn end}", 2),
    ],
)
def test_a_step_runs_at_its_moment(cli, scenario, target, moment, rows):
    result = cli("run", scenario(TURN % (moment, rows)), "--target", target)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("moment", "code", "message"),
    [
        ("when: {provider_asked: 2}", 1, "`provider_asked: 2` had not happened"),
        # The reply echoes the message, and someone's words are no event.
        ("when: {log: Hi}", 1, "`log: Hi` had not happened"),
        ("when: provider_asked, at: 9s", 0, "give it a longer `delay`"),
        ("when: soon", 2, "expected `provider_asked`"),
        ("when: {}", 2, "give `provider_asked` or `log`"),
        ("when: {log: ''}", 2, "`log`"),
        ("name: untimed", 2, "needs `when` or `at`"),
    ],
)
def test_a_moment_that_never_comes_is_reported(cli, scenario, moment, code, message):
    result = cli("run", scenario(TURN % (moment, 2)))
    assert (result.exit_code, message in result.output) == (code, True), result.output
