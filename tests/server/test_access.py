import pytest

BODY = {"text": "We ran home."}


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost", "LOCALHOST:1", "[::1]:8000"])
def test_this_machines_names_are_accepted(client, host):
    assert client.get("/healthz", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["site.example", "localhost.site.example", "127.0.0.1.example:80", "a@localhost", ""]
)
@pytest.mark.parametrize("path", ["/", "/v1/models"])
def test_a_foreign_host_header_is_refused(client, host, path):
    response = client.get(path, headers={"Host": host})
    assert response.status_code == 403
    assert "Host" in response.json()["message"]


@pytest.mark.parametrize(
    ("headers", "status_code"),
    [
        ({}, 200),
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:8001"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_the_servers_own_pages_may_call_it(client, headers, status_code):
    for path in ("/v1/assess", "/editor/report"):
        response = client.post(path, json=BODY, headers=headers)
        assert response.status_code == status_code
        assert "access-control-allow-origin" not in response.headers


def test_another_site_may_link_to_the_editor(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_a_token_guards_every_route_that_takes_text(make_client):
    with make_client(host="0.0.0.0", token="sesame") as client:
        client.headers["Host"] = "school.example"
        for path in ("/v1/assess", "/v1/batch", "/v1/upload", "/v1/compare", "/editor/read"):
            for given in (b"", b"Bearer ", b"Bearer sesam", b"Basic sesame", b"Bearer \xc3\xa9"):
                response = client.post(path, json=BODY, headers={b"Authorization": given})
                assert response.status_code == 401
        headers = {"Authorization": "Bearer sesame"}
        assert client.post("/v1/assess", json=BODY, headers=headers).status_code == 200
        assert client.get("/healthz").status_code == 200
        assert client.get("/openapi.json").json()["security"] == [{"token": []}]


@pytest.mark.parametrize("path", ["/", "/docs", "/static/icon.svg", "/v1/models", "/nothing"])
def test_every_answer_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["content-security-policy"]
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")
