import httpx2

from intan_app.team.accounts.identity import SESSION_COOKIE

HTML = {"Accept": "text/html,*/*;q=0.8"}


def test_a_failed_link_into_the_api_shows_a_page_to_a_person_and_a_document_to_a_script(api):
    url = f"{api.site_url}/api/v1/experiments/999999/clusters"
    cookie = {"Cookie": f"{SESSION_COOKIE}={api.session}"}

    person, fetch = httpx2.get(url, headers=cookie | HTML), httpx2.get(url, headers=cookie)
    script = api.get(url, headers=HTML)

    assert (person.status_code, person.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert fetch.json()["status"] == script.json()["status"] == 404
