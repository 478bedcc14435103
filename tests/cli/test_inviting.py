"""`invite` and `revoke`."""


def test_a_link_lets_one_user_in_until_it_is_revoked(run, club, monkeypatch):
    first = run("invite ana --format json").json
    assert first["link"] == f"http://127.0.0.1:8000/#token={first['token']}"
    assert club.holder(first["token"]) == "ana"
    monkeypatch.setenv("GROUPREC_GRAPH_URL", "https://films.example.org")
    page, token = run("invite ana").out.splitlines()[-1].split("#token=")
    assert page == "https://films.example.org/"
    assert (club.holder(first["token"]), club.holder(token)) == (None, "ana")
    run("revoke ana")
    assert club.holder(token) is None
    assert "no token" in run.error("revoke ana")


def test_a_typo_invites_nobody(run, club):
    assert "--new" in run.error("invite anna")
    assert "--url" in run.error("invite ana --url films.example.org")
    assert not club.account("ana").has_token
    assert club.holder(run("invite anna --new --format json").json["token"]) == "anna"
