"""Signing in, and the rules that keep strangers and other sites out."""

import httpx2
import pytest

from intan_app.core.store.base import Base
from intan_app.team.accounts.identity import SESSION_COOKIE, csrf_token
from tests.support import samples
from tests.support.site import Site, ok

PASSWORD = "correct horse"


def visitor(site):
    """A browser: it keeps its cookie, and sends the CSRF token that a page would hold."""

    def add_csrf(request):
        if cookie := client.cookies.get(SESSION_COOKIE):
            request.headers["X-CSRF-Token"] = csrf_token(cookie)

    client = httpx2.Client(base_url=f"{site.url}/api/v1", event_hooks={"request": [add_csrf]}, timeout=120)
    return client


def token_of(link):
    return link.rpartition("/")[2].strip()


def signed_in(site, name, password=PASSWORD):
    return visitor(site).post("/session", json={"name": name, "password": password}).status_code


@pytest.fixture
def admin(either_site):
    return either_site.new_user(admin=True)


@pytest.fixture
def member(either_site, admin, either_api):
    """The browser of ``api``'s user, who has a password."""
    link = ok(admin.post(f"/users/{either_api.user_id}/password-link"))["link"]
    browser = visitor(either_site)
    ok(browser.post("/welcome", json={"token": token_of(link), "password": PASSWORD}))
    return browser


@pytest.mark.slow
def test_a_new_server_trusts_only_its_link_and_keeps_no_secret(tmp_path, broker, postgres):
    settings = {"max_upload_bytes": 1000, "metrics_token": "for-prometheus", "log_level": "DEBUG"}
    with Site(tmp_path, database_url=postgres.new_database(), broker_url=broker.url, **settings) as site:
        browser, token = visitor(site.serve()), token_of(site.sign_in_link)
        welcome = {"token": token, "name": "Анна", "password": PASSWORD}

        assert browser.post("/welcome", json=welcome | {"token": "guess"}).status_code == 403
        assert browser.post("/welcome", json=welcome | {"password": "short"}).json()["field"] == "password"
        reply = browser.post("/welcome", json=welcome)
        assert ok(reply)["is_admin"]
        assert {"HttpOnly", "SameSite=lax"} <= set(reply.headers["set-cookie"].split("; "))
        assert visitor(site).post("/welcome", json=welcome | {"name": "Eve"}).status_code == 403
        assert signed_in(site, "АННА") == 200
        assert (
            browser.patch(f"/users/{ok(reply)['id']}", json={"disabled": True}).json()["code"] == "last_admin"
        )

        uploads = f"/projects/{ok(browser.get('/projects'))['items'][0]['id']}/datasets"
        too_large = browser.post(uploads, files={"file": ("t.csv", "1,2\n" * 50_000)})
        assert (too_large.status_code, too_large.json()["code"]) == (413, "upload_too_large")
        assert "INTAN_MAX_UPLOAD_BYTES" in browser.post(uploads, files={"file": "1,2\n" * 300}).text

        assert browser.get(f"{site.url}/metrics").status_code == 403
        metrics = httpx2.get(f"{site.url}/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
        assert "intan_workers 0.0" in metrics
        assert 'status="413"' in metrics

        invitation = token_of(ok(browser.post("/invitations"))["link"])
        assert httpx2.get(f"{site.url}/join/{invitation}").is_success
        secrets = [PASSWORD, invitation, browser.cookies[SESSION_COOKIE], "for-prometheus"]
        secrets.append(ok(browser.post("/tokens", json={"name": "script"}))["token"])
        with site.store.reading() as db:
            rows = repr([db.execute(table.select()).all() for table in Base.metadata.tables.values()])
        assert [secret for secret in secrets if secret in rows + site.log.read_text()] == []
        assert f"[{reply.headers['x-request-id']}] POST" in site.log.read_text()


def test_a_cookie_alone_changes_nothing(site, api):
    def create(**headers):
        cookie = {"Cookie": f"{SESSION_COOKIE}={api.session}"}
        return httpx2.post(
            f"{site.url}/api/v1/projects", json={"name": "x"}, headers=cookie | headers
        ).status_code

    own = {"X-CSRF-Token": csrf_token(api.session)}
    assert create() == create(**{"X-CSRF-Token": csrf_token("another session")}) == 403
    assert create(**own, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert create(**own) == 201


def test_an_unknown_host_name_is_refused_with_the_setting(api):
    refusal = api.get("/me", headers={"Host": "lab.example"})

    assert refusal.status_code == 400
    assert "INTAN_ALLOWED_HOSTS" in refusal.json()["detail"]


def test_replies_forbid_foreign_scripts_and_readers(api):
    headers = api.get("/me", headers={"Origin": "https://lab.example"}).headers

    assert "script-src 'self';" in headers["content-security-policy"]
    assert "access-control-allow-origin" not in headers


def test_a_stranger_cannot_upload(site):
    reply = httpx2.post(f"{site.url}/api/v1/projects/1/datasets", files={"file": bytes(100_000)})

    assert reply.status_code == 401


@pytest.mark.slow
def test_guessing_a_password_is_stopped(either_site, either_api, member):
    assert [signed_in(either_site, either_api.name, "wrong") for _ in range(11)] == [401] * 10 + [429]
    assert signed_in(either_site, either_api.name) == 429


@pytest.mark.slow
def test_changing_a_password_signs_out_other_browsers(either_site, either_api, member):
    other = visitor(either_site)
    ok(other.post("/session", json={"name": either_api.name, "password": PASSWORD}))

    assert member.post("/me/password", json={"current": "wrong", "password": "a new one"}).status_code == 422
    ok(member.post("/me/password", json={"current": PASSWORD, "password": "a new one"}))

    assert [client.get("/me").status_code for client in (member, either_api, other)] == [200, 200, 401]
    assert (
        signed_in(either_site, either_api.name),
        signed_in(either_site, either_api.name, "a new one"),
    ) == (401, 200)


def test_a_reset_link_works_once_replaces_the_one_before_and_revokes_tokens(
    either_site, admin, either_api, member
):
    first, second = (ok(admin.post(f"/users/{either_api.user_id}/password-link"))["link"] for _ in range(2))

    def use(link):
        return (
            visitor(either_site)
            .post("/welcome", json={"token": token_of(link), "password": "a new one"})
            .status_code
        )

    assert [use(first), use(second), use(second)] == [403, 200, 403]
    assert member.get("/me").status_code == either_api.get("/me").status_code == 401


def test_a_disabled_user_has_only_their_password_when_enabled(either_site, admin, either_api, member):
    link = ok(admin.post(f"/users/{either_api.user_id}/password-link"))["link"]

    ok(admin.patch(f"/users/{either_api.user_id}", json={"disabled": True}))

    assert (
        either_api.get("/me").status_code
        == member.get("/me").status_code
        == signed_in(either_site, either_api.name)
        == 401
    )
    assert (
        visitor(either_site)
        .post("/welcome", json={"token": token_of(link), "password": PASSWORD})
        .status_code
        == 403
    )
    assert not ok(admin.get("/users?limit=1"))["items"][0]["may_upload_code"]
    ok(admin.patch(f"/users/{either_api.user_id}", json={"disabled": False, "may_upload_code": True}))
    assert either_api.get("/me").status_code == member.get("/me").status_code == 401
    assert ok(visitor(either_site).post("/session", json={"name": either_api.name, "password": PASSWORD}))[
        "may_upload_code"
    ]


def test_a_token_is_shown_once_and_can_be_revoked(api):
    made = ok(api.post("/tokens", json={"name": "script"}))
    headers = {"Authorization": f"Bearer {made['token']}"}

    assert made["token"] not in api.get("/tokens").text
    assert api.get("/me", headers=headers).status_code == 200
    ok(api.delete(f"/tokens/{made['id']}"))
    assert api.get("/me", headers=headers).status_code == 401


def invitation(owner, role="editor"):
    made = ok(owner.post(f"/projects/{owner.project_id}/invitations", json={"role": role}))
    return made["id"], {"token": token_of(made["link"])}


def test_an_administrators_invitation_makes_one_account(either_site, admin):
    (_, token), newcomer = invitation(admin, "viewer"), visitor(either_site)

    assert (
        newcomer.post("/sign-up", json=token | {"name": admin.name, "password": PASSWORD}).status_code == 422
    )
    user = ok(newcomer.post("/sign-up", json=token | {"name": f"after {admin.name}", "password": PASSWORD}))

    assert not user["is_admin"]
    assert ok(newcomer.get(f"/projects/{admin.project_id}"))["role"] == "viewer"
    assert (
        visitor(either_site).post("/sign-up", json=token | {"name": "Eve", "password": PASSWORD}).status_code
        == 403
    )


def test_an_owners_invitation_admits_users_but_makes_no_account(site, api):
    (_, token), (revoked_id, revoked), colleague = invitation(api), invitation(api), site.new_user()
    ok(api.delete(f"/invitations/{revoked_id}"))

    assert (
        visitor(site).post("/sign-up", json=token | {"name": "Eve", "password": PASSWORD}).status_code == 403
    )
    assert colleague.post("/join", json=revoked).status_code == 403
    ok(colleague.post("/join", json=token))
    assert ok(colleague.get(f"/projects/{api.project_id}"))["role"] == "editor"


def test_a_project_keeps_an_owner_and_a_removed_one_stays_out(either_site, either_api):
    api, heir, project = either_api, either_site.new_user(), f"/projects/{either_api.project_id}"
    _, spare_key = invitation(api, "owner")

    assert api.post(f"{project}/leave").json()["code"] == "last_owner"
    assert api.patch(f"{project}/members/{api.user_id}", json={"role": "viewer"}).status_code == 409
    ok(api.post(f"{project}/members", json={"name": heir.name, "role": "owner"}))
    ok(heir.delete(f"{project}/members/{api.user_id}"))

    assert (api.get(project).status_code, api.post("/join", json=spare_key).status_code) == (404, 403)


@pytest.mark.parametrize(("right", "lost"), [("disabled", True), ("is_admin", False)])
def test_links_that_rested_on_a_right_stay_dead_when_it_is_given_back(either_site, right, lost):
    admin, deputy = either_site.new_user(admin=True), either_site.new_user(admin=True)
    links = [
        ok(deputy.post("/invitations"))["link"],
        ok(deputy.post(f"/projects/{deputy.project_id}/invitations", json={}))["link"],
        ok(deputy.post(f"/users/{either_site.new_user().user_id}/password-link"))["link"],
        ok(admin.post(f"/users/{deputy.user_id}/password-link"))["link"],
        ok(admin.post("/invitations"))["link"],
    ]
    assert all(httpx2.get(link).is_success for link in links)

    for value in (lost, not lost):
        ok(admin.patch(f"/users/{deputy.user_id}", json={right: value}))

    still_a_user = 200 if right == "is_admin" else 403
    assert [httpx2.get(link).status_code for link in links] == [403, 403, 403, still_a_user, 200]
    assert deputy.get("/me").is_success == (right == "is_admin")


@pytest.mark.slow
def test_a_report_link_ends_with_its_makers_password_or_right_to_share(either_site, admin, either_api):
    api, project = either_api, f"/projects/{either_api.project_id}"
    experiment = api.compare(api.upload(samples.blobs(30)), "knn", repeats=1)
    makers = robbed, demoted, still_editor = [either_site.new_user() for _ in range(3)]
    for maker in makers:
        ok(api.post(f"{project}/members", json={"name": maker.name, "role": "owner"}))

    def reset_password():
        link = ok(admin.post(f"/users/{robbed.user_id}/password-link"))["link"]
        ok(visitor(either_site).post("/welcome", json={"token": token_of(link), "password": "a new one"}))

    reset_password()  # The first replaces none, and so ends nothing.
    links = [ok(maker.post(f"/experiments/{experiment['id']}/shares"))["link"] for maker in makers]

    reset_password()
    for maker, role in ((demoted, "viewer"), (demoted, "editor"), (still_editor, "editor")):
        ok(api.patch(f"{project}/members/{maker.user_id}", json={"role": role}))

    assert [httpx2.get(link, timeout=120).status_code for link in links] == [403, 403, 200]


def test_a_disabled_owner_is_shown_as_such_and_cannot_be_left_in_charge(either_site, either_api):
    api, absent, project = either_api, either_site.new_user(), f"/projects/{either_api.project_id}"
    admin = either_site.new_user(admin=True)
    ok(api.post(f"{project}/members", json={"name": absent.name, "role": "owner"}))
    ok(admin.patch(f"/users/{absent.user_id}", json={"disabled": True}))

    members = {each["name"]: each["disabled"] for each in ok(api.get(f"{project}/members"))["items"]}

    assert members == {api.name: False, absent.name: True}
    assert "Disabled" in api.get(f"{api.site_url}{project}/members").text
    assert api.post(f"{project}/leave").json()["code"] == "last_owner"
    assert api.patch(f"{project}/members/{api.user_id}", json={"role": "editor"}).status_code == 409
    assert admin.post(f"/users/{absent.user_id}/password-link").json()["code"] == "user_disabled"
    ok(api.delete(f"{project}/members/{absent.user_id}"))
