import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI
from hypothesis import given
from hypothesis import strategies as st

import mightnot
from mightnot.server import create_app, limits

TEXTS = ["The lamp is bright.", "", "It might not rain. 🙂 The bus doesn't stop here."]
JSON = {"Content-Type": "application/json"}


def results(client, route, **body):
    reply = client.post(f"/v1/{route}", content=json.dumps(body), headers=JSON)
    assert reply.status_code == 200, reply.text
    return reply.json()["results"]


def error(reply, status):
    assert reply.status_code == status, reply.text
    message = reply.json()["error"]
    assert "\n" not in message
    assert len(message) < 200
    return message


def test_each_route_gives_what_python_gives(client, model):
    assert results(client, "analyze", texts=TEXTS) == [one.to_dict() for one in model.analyze(TEXTS)]
    rewrites = model.rewrite(TEXTS, uncertain=True, alternatives=2)
    assert results(client, "rewrite", texts=TEXTS, uncertain=True, alternatives=2) == [r.to_dict() for r in rewrites]
    encoded, latents = results(client, "encode", texts=TEXTS), model.encode(TEXTS).to_dict()
    assert {name: [row[name] for row in encoded] for name in encoded[0]} == latents
    pairs = [{"left": text, "right": TEXTS[0]} for text in TEXTS]
    assert results(client, "compare", pairs=pairs) == [one.to_dict() for one in model.compare(TEXTS, TEXTS[0])]


@pytest.mark.parametrize(
    ("route", "options"),
    [
        ("rewrite", {"hedged": False}),
        ("rewrite", {"certainty": 0.3}),
        ("rewrite", {"negated": True, "contractions": False}),
        ("rewrite", {"negated": True, "min_confidence": 1}),
        ("rewrite", {"negated": False, "at": ["is", None, [29, 36]]}),
        ("flip", {}),
        ("flip", {"contractions": False, "alternatives": 1}),
        ("flip", {"min_confidence": 1}),
    ],
)
def test_the_options_of_rewriting_are_those_of_python(client, model, route, options):
    wanted = getattr(model, route)(TEXTS, **options)
    assert results(client, route, texts=TEXTS, **options) == [one.to_dict() for one in wanted]


def test_rerank_gives_the_best_first(client, model):
    query, passages = "The shop is not open.", ["The shop is open.", "", "🙂 The shop is not open."]
    for options in ({}, {"scores": [3, -1.5, 2]}, {"segment": "none"}):
        found = results(client, "rerank", query=query, passages=passages, **options)
        assert found == [hit.to_dict() for hit in model.rerank(query, passages, **options)]
        assert [(hit["index"], hit["relation"]) for hit in found[:2]] == [(2, "agrees"), (0, "contradicts")]
    assert results(client, "rerank", query=query, passages=[]) == []
    assert results(client, "rerank", query="\ud800 a", passages=["\ud800"])[0]["text"] == "\ufffd"


def test_rerank_bounds_the_passages_and_the_query_for_each(altered, serve):
    client = serve(create_app(altered(rerank=lambda *_, **__: [])))
    longest, passages = "a" * (limits.CHARACTERS // limits.ITEMS), ["b"] * limits.ITEMS
    assert results(client, "rerank", query=longest, passages=passages) == []
    for cause, body in {
        "1,000 passages": {"query": "a", "passages": [*passages, "b"]},
        "100,001 characters": {"query": "a", "passages": ["b" * limits.CHARACTERS]},
        "once for each passage": {"query": longest + "a", "passages": passages},
    }.items():
        assert cause in error(client.post("/v1/rerank", json=body), 413)


def test_a_model_without_a_comparer_compares_but_does_not_rerank(client, serve, pytestconfig):
    older = serve(create_app(mightnot.load(pytestconfig.rootpath / "tests/formats/v2/exported")))
    assert [server.get("/health").json()["model"]["relates"] for server in (client, older)] == [True, False]
    (compared,) = results(older, "compare", pairs=[{"left": "a", "right": "a"}])
    assert (compared["relation"], compared["evidence"]) == (None, [])
    assert "needs a comparer" in error(older.post("/v1/rerank", json={"query": "a", "passages": ["a"]}), 422)


def test_one_aim_serves_all_texts(client):
    for at in ("is", [3, 5]):
        found = results(client, "rewrite", texts=["It is red.", "He is here."], negated=True, at=at, contractions=False)
        assert [one["rewrite"] for one in found] == ["It is not red.", "He is not here."]


def test_a_model_without_a_rewriter_flips_and_names_what_it_lacks(client, serve, pytestconfig):
    options = {"hedged": True, "certainty": 0.5, "at": "is", "contractions": False, "min_confidence": 0.5}
    assert client.get("/health").json()["model"]["rewrite_options"] == list(options)
    older = serve(create_app(mightnot.load(pytestconfig.rootpath / "tests/formats/v2/exported")))
    assert older.get("/health").json()["model"]["rewrite_options"] == []
    texts = ["the lamp is not new ."]
    for name, value in options.items():
        reply = older.post("/v1/rewrite", json={"texts": texts, "negated": False, name: value})
        assert error(reply, 422).startswith(f"{name} needs a rewriter")
    [flipped] = results(older, "flip", texts=texts)
    assert (flipped["rewrite"], flipped["confidence"]) == ("the lamp is new .", None)


@pytest.mark.parametrize("name", ["hedged", "certainty", "at", "contractions", "min_confidence"])
def test_a_factor_named_like_an_option_keeps_its_meaning(model, altered, serve, name):
    client = serve(create_app(altered(factors=[model.factors[0].model_copy(update={"field": name})])))
    assert results(client, "rewrite", texts=["It is not new."], **{name: False})[0]["rewrite"] == "It is new."
    assert name not in client.get("/health").json()["model"]["rewrite_options"]


def test_assess_takes_terms_or_spans(client, model):
    texts, terms = ["🙂 No fever.", "", "She has a cough."], ["cough", "Fever"]
    by_terms = results(client, "assess", texts=texts, terms=terms)
    assert [one["text"] for one in by_terms] == texts
    assert [one["findings"] for one in by_terms] == [[f.to_dict() for f in own] for own in model.assess(texts, terms)]
    by_spans = results(client, "assess", texts=texts, spans=[[[5, 10]], [], [[10, 15]]])
    for found, matched in ((by_terms, ["Fever", "cough"]), (by_spans, [None, None])):
        findings = [finding for one in found for finding in one["findings"]]
        assert [(one["text"], one["status"]) for one in findings] == [("fever", "absent"), ("cough", "present")]
        assert [one["term"] for one in findings] == matched


def test_assess_takes_segment_and_half_a_pair(altered, serve):
    calls = []
    client = serve(create_app(altered(assess=lambda *given, **named: calls.append((given, named)) or [[]])))
    results(client, "assess", texts=["\ud800"], terms=["\udc00"], segment="lines")
    assert calls == [((["\ufffd"], ["\ufffd"]), {"spans": None, "segment": "lines"})]


def test_new_fields_follow_the_old(client):
    [analysis] = results(client, "analyze", texts=["It might rain."])
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    for name, record, last in (
        ("Analysis", analysis, ["sentences", "hedged", "certainty"]),
        ("Sentence", analysis["sentences"][0], ["uncertain", "hedged", "certainty"]),
        ("Cue", analysis["cues"][0], ["kind", "scope", "parts"]),
    ):
        assert list(record)[-3:] == list(schemas[name]["properties"])[-3:] == last


def test_an_empty_batch_gives_no_results(client):
    assert results(client, "analyze", texts=[]) == results(client, "encode", texts=[]) == []
    assert results(client, "rewrite", texts=[], negated=True) == results(client, "compare", pairs=[]) == []
    assert results(client, "assess", texts=[], terms=["a"]) == results(client, "assess", texts=[], spans=[]) == []


def test_twenty_clients_at_once_get_the_answers_of_one(client, serve):
    def session(server, number):
        texts = [f"Shop {number} is open.", f"Bus {number} might not stop here.", *TEXTS[: number % 3]]
        return [
            results(server, "rewrite", texts=texts, negated=number % 2 == 0, uncertain=number % 4 < 2),
            results(server, "analyze", texts=texts),
            results(server, "encode", texts=texts),
            results(server, "compare", pairs=[{"left": texts[0], "right": text} for text in texts]),
        ]

    # A fresh model, so that what it loads on first use is contended for too.
    fresh, start = serve(create_app(mightnot.load())), threading.Barrier(20)
    with ThreadPoolExecutor(20) as pool:
        together = list(pool.map(lambda number: (start.wait(), session(fresh, number))[1], range(20)))
    assert together == [session(client, number) for number in range(20)]


def test_a_busy_server_is_healthy_and_skips_a_client_that_left(altered, serve):
    started, release, seen = threading.Event(), threading.Event(), []

    def analyze(texts, **_):
        seen.extend(texts)
        started.set()
        release.wait(60)
        return []

    client = serve(create_app(altered(analyze=analyze)))
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(results, client, "analyze", texts=["first"])
        assert started.wait(60)
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as leaver:
            head = b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            leaver.sendall(head + b'Content-Length: 19\r\n\r\n{"texts": ["gone"]}')
            assert client.get("/health").json()["status"] == "ok"
            leaver.shutdown(socket.SHUT_WR)
            assert leaver.recv(1) == b""
        release.set()
        first.result()
    results(client, "analyze", texts=["last"])
    assert seen == ["first", "last"]


@given(st.lists(st.sampled_from(["not", "might", "It is", ". ", " ", "\n", "🙂", "\ud83d ", "\x00", "é", "<b>"])))
def test_offsets_count_code_points_and_half_a_pair_is_replaced(client, parts):
    text = "".join(parts)
    [analysis] = results(client, "analyze", texts=[text])
    assert analysis["text"] == text.replace("\ud83d", "\ufffd")
    for span in analysis["cues"] + analysis["sentences"]:
        assert analysis["text"][span["start"] : span["end"]] == span["text"]


def test_half_a_pair_passes_the_other_routes(client):
    assert results(client, "rewrite", texts=["It is \udc00."], negated=False)[0]["text"] == "It is \ufffd."
    assert results(client, "compare", pairs=[{"left": "\ud800", "right": "a"}])[0]["left"] == "\ufffd"
    assert results(client, "encode", texts=["\ud800"]) == results(client, "encode", texts=["\ufffd"])


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("analyze", b"", 422, "the body is missing"),
        ("analyze", b'{"texts": ["a",]}', 400, "not JSON at character"),
        ("analyze", b'{"texts": ["caf\xe9"]}', 400, "UTF-8"),
        pytest.param("analyze", b"[" * 200_000, 400, "JSON", id="deep"),
        ("analyze", b'["a"]', 422, "the body should be a JSON object"),
        ("analyze", b"{}", 422, "texts is missing"),
        ("analyze", b'{"text": "a"}', 422, "text is not a field"),
        ("analyze", b'{"texts": "a"}', 422, "texts should be a valid list"),
        ("analyze", b'{"texts": ["a", null]}', 422, "texts[1] should be a valid string"),
        ("analyze", b'{"texts": [NaN]}', 422, "texts[0] should be a valid string"),
        ("analyze", b'{"texts": [], "a\\nb": 1}', 422, "a b is not a field"),
        ("analyze", b'{"texts": [], "\\ud800": 1}', 422, "see /docs"),
        ("assess", b'{"texts": ["a"]}', 422, "either terms"),
        ("assess", b'{"texts": ["a"], "terms": ["a"], "spans": [[]]}', 422, "either terms"),
        ("assess", b'{"texts": ["a"], "terms": "a"}', 422, "terms should be a valid list"),
        ("assess", b'{"texts": ["a"], "terms": []}', 422, "at least one term"),
        ("assess", b'{"texts": ["a"], "terms": [" "]}', 422, "term 0 is empty"),
        ("assess", b'{"texts": ["a"], "spans": []}', 422, "0 lists for 1 texts"),
        ("assess", b'{"texts": ["a"], "spans": [[0, 1]]}', 422, "spans[0][0] should be [start, end]"),
        ("assess", b'{"texts": ["a"], "spans": [[[0, 1, 2]]]}', 422, "spans[0][0] should be [start, end]"),
        ("assess", b'{"texts": ["a"], "spans": [[[false, "1"]]]}', 422, "spans[0][0] should be [start, end]"),
        ("assess", b'{"texts": ["a"], "spans": [[[0, 900000]]]}', 422, "lies outside text 0"),
        ("assess", b'{"texts": ["a b"], "spans": [[[1, 2]]]}', 422, "covers no word"),
        ("rewrite", b'{"texts": ["a"]}', 422, "give one for negated or uncertain"),
        ("rewrite", b'{"texts": ["a"], "negated": "no"}', 422, "negated should be a valid boolean"),
        ("rewrite", b'{"texts": ["a"], "negate": true}', 422, "negate is not a field"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "alternatives": 11}', 422, "less than or equal to 10"),
        ("rewrite", b'{"texts": ["a"], "hedged": 1}', 422, "hedged should be a valid boolean"),
        ("rewrite", b'{"texts": ["a"], "certainty": 40}', 422, "certainty should be less than or equal to 1"),
        ("rewrite", b'{"texts": ["a"], "certainty": NaN}', 422, "certainty should be"),
        ("rewrite", b'{"texts": ["a"], "certainty": true}', 422, "certainty should be a valid number"),
        ("rewrite", b'{"texts": ["a"], "hedged": false, "certainty": 0.4}', 422, "contradict"),
        ("rewrite", b'{"texts": ["a"], "hedged": true, "uncertain": true}', 422, "cannot be given with"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": 3}', 422, "at should be a word or [start, end]"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": [[0, true]]}', 422, "at should be a word or"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": "%b"}' % (b"a" * 101), 422, "up to 100 characters"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": [%b""]}' % (b'"",' * 1000), 413, "1,001 items"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": ["a", "a"]}', 422, "2 items for 1 text"),
        ("rewrite", b'{"texts": ["a"], "negated": true, "at": [0, 9]}', 422, "not inside the text"),
        ("rewrite", b'{"texts": ["a", "b"], "negated": true, "at": "a"}', 422, "text 1: at 'a' is not in the text"),
        ("flip", b'{"texts": ["a"], "negated": true}', 422, "negated is not a field"),
        ("flip", b'{"texts": ["a"], "min_confidence": -1}', 422, "greater than or equal to 0"),
        ("flip", b'{"texts": ["a"], "alternatives": 11}', 422, "less than or equal to 10"),
        ("compare", b'{"pairs": [["a", "b"]]}', 422, "pairs[0] should be a JSON object"),
        ("compare", b'{"pairs": [{"left": "a"}]}', 422, "pairs[0].right is missing"),
        ("rerank", b'{"passages": ["a"]}', 422, "query is missing"),
        ("rerank", b'{"query": " ", "passages": ["a"]}', 422, "the query is empty"),
        ("rerank", b'{"query": "a", "passages": ["a"], "scores": [1, 2]}', 422, "2 scores for 1 passages"),
        ("rerank", b'{"query": "a", "passages": ["a"], "scores": [NaN]}', 422, "scores[0] should be a finite number"),
        ("rerank", b'{"query": "a", "passages": ["a"], "scores": [true]}', 422, "scores[0] should be a valid number"),
        ("analyse", b"{}", 404, "no such route"),
    ],
)
def test_a_bad_request_gets_one_line(client, route, body, status, cause):
    assert cause in error(client.post(f"/v1/{route}", content=body, headers=JSON), status)


def test_wrong_methods_types_and_files(client):
    assert "does not take GET" in error(client.get("/v1/analyze"), 405)
    for headers in ({}, {"Content-Type": "text/plain"}):
        assert "Content-Type" in error(client.post("/v1/analyze", content=b'{"texts": []}', headers=headers), 415)
    with_charset = {"Content-Type": "Application/JSON; charset=utf-8"}
    assert client.post("/v1/analyze", content=b'\xef\xbb\xbf{"texts": []}', headers=with_charset).status_code == 200
    error(client.get("/static/..%2Fapp.py"), 404)


def test_limits_are_enforced_before_the_work(altered, serve):
    calls = []

    def note(*arguments, **_):
        calls.append(arguments)
        return []

    client = serve(
        create_app(altered(analyze=note, assess=note, rewrite_to=note, flip=note, encode=note, compare=note))
    )
    half = "🙂" * (limits.CHARACTERS // 2)
    for route in ("analyze", "assess", "rewrite", "flip", "encode"):
        assert "1,000 texts" in error(client.post(f"/v1/{route}", json={"texts": [""] * (limits.ITEMS + 1)}), 413)
        assert "100,001 characters" in error(client.post(f"/v1/{route}", json={"texts": [half, half, "a"]}), 413)
    for pairs in ([{"left": "", "right": ""}] * (limits.ITEMS + 1), [{"left": half, "right": half + "a"}]):
        assert "smaller batches" in error(client.post("/v1/compare", json={"pairs": pairs}), 413)
    padded = b'{"texts": []}'.ljust(limits.BODY_BYTES + 1)
    for content in (padded, iter([padded[:100], padded[100:]])):
        assert "2,000,000 bytes" in error(client.post("/v1/analyze", content=content, headers=JSON), 413)
    assert not calls

    # Exactly at every limit, in JSON's longest spelling.
    results(client, "analyze", texts=["🙂" * (limits.CHARACTERS // limits.ITEMS)] * limits.ITEMS)
    assert client.post("/v1/analyze", content=padded[:-1], headers=JSON).status_code == 200
    assert len(calls) == 2


def test_terms_and_spans_have_limits_of_their_own(altered, serve):
    calls = []
    client = serve(create_app(altered(assess=lambda texts, *_, **__: calls.append(texts) or [[] for _ in texts])))
    texts, whole = ["a" * (limits.CHARACTERS // 2)] * 2, [0, limits.CHARACTERS // 2]
    for cause, asked in (
        ("10,000 terms", {"terms": ["a"] * (limits.TERMS + 1)}),
        ("the terms have 100,001 characters", {"terms": [*texts, "a"]}),
        ("10,001 spans", {"spans": [[[0, 1]] * limits.TERMS, [[0, 1]]]}),
        ("the spans cover 100,001 characters", {"spans": [[whole, whole], [[0, 1]]]}),
    ):
        assert cause in error(client.post("/v1/assess", json={"texts": texts, **asked}), 413)
    assert not calls
    results(client, "assess", texts=texts, terms=["a" * 10] * limits.TERMS)
    results(client, "assess", texts=texts, spans=[[[0, 10]] * limits.TERMS, []])


def test_a_declared_length_is_refused_before_the_body_comes(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60) as connection:
        head = b"POST /v1/encode HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        connection.sendall(head + b"Content-Length: 9000000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_only_known_host_names_are_answered(client, model, serve):
    def status(server, host):
        return server.get("/health", headers={"Host": host}).status_code

    for host in ("localhost", "LOCALHOST:1", "localhost.", "app.localhost", "127.0.0.1:1", "[::1]:1"):
        assert status(client, host) == 200, host
    for host in ("site.invalid", "localhost.site.invalid", "127.0.0.1.site.invalid", "notlocalhost", "[", ""):
        assert status(client, host) == 403, host
    named = serve(create_app(model, hosts=["Proxy.invalid:443"]))
    assert (status(named, "proxy.invalid"), status(named, "site.invalid")) == (200, 403)
    assert status(serve(create_app(model, hosts=None)), "site.invalid") == 200


def test_other_sites_are_granted_nothing(client):
    asking = {"Origin": "http://site.invalid", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in client.options("/v1/analyze", headers=asking).headers
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_a_fault_is_json_and_the_server_goes_on(altered, serve):
    client = serve(create_app(altered(analyze=lambda _: 1 / 0)))
    error(client.post("/v1/analyze", json={"texts": []}, headers={"Connection": "close"}), 500)
    assert results(client, "encode", texts=[]) == []


def test_the_app_can_be_mounted(model, serve):
    outer = FastAPI(docs_url=None)
    outer.mount("/nlp", create_app(model))
    assert serve(outer).post("/nlp/v1/analyze", json={"texts": ["It is not red."]}).json()["results"][0]["negated"]


def check_against_openapi(client, targets, *more_routes):
    """Each route's own example gives a reply with exactly the fields that OpenAPI lists, at every depth."""
    document = client.get("/openapi.json").json()

    def resolved(schema):
        return document["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema

    def check(value, schema):
        schema = resolved(schema)
        if "properties" in schema:
            assert set(value) == set(schema["properties"])
            for name, inner in schema["properties"].items():
                check(value[name], inner)
        for item in value if "items" in schema else ():
            check(item, schema["items"])

    for route in ("analyze", "rewrite", "flip", "encode", "compare", *more_routes):
        operation = document["paths"][f"/v1/{route}"]["post"]
        fields = resolved(operation["requestBody"]["content"]["application/json"]["schema"])["properties"]
        example = {name: field["examples"][0] for name, field in fields.items() if "examples" in field}
        assert (
            fields[{"compare": "pairs", "rerank": "passages", "decode": "latents"}.get(route, "texts")]["maxItems"]
            == limits.ITEMS
        )
        assert route != "rewrite" or set(example) == {"texts", *targets}
        reply = {"results": results(client, route, **example)}
        check(reply, operation["responses"]["200"]["content"]["application/json"]["schema"])


def test_openapi_describes_the_replies(client):
    check_against_openapi(client, ["negated", "uncertain"], "assess", "rerank")


def test_the_limits_are_stated_everywhere(client, pytestconfig):
    stated = client.get("/health").json()["limits"]
    assert stated == {
        "items": 1_000,
        "characters": 100_000,
        "body_bytes": 2_000_000,
        "alternatives": 10,
        "terms": 10_000,
    }
    manual = (pytestconfig.rootpath / "docs/server.md").read_text(encoding="utf-8")
    description = client.get("/openapi.json").json()["info"]["description"]
    for name in ("items", "characters", "body_bytes", "terms"):
        assert f" {stated[name]:,} " in manual
        assert f" {stated[name]:,} " in description


def test_a_model_with_other_factors(owner_model, serve):
    client = serve(create_app(owner_model))
    check_against_openapi(client, ["negated", "whose"], "decode")
    text = "my kettle is not new ."
    assert results(client, "analyze", texts=[text]) == [owner_model.analyze(text).to_dict()]
    assert results(client, "rewrite", texts=[text], whose="hers") == [owner_model.rewrite(text, whose="hers").to_dict()]
    assert "'hers'" in error(client.post("/v1/rewrite", json={"texts": [], "whose": "his"}), 422)
    assert "not a field" in error(client.post("/v1/rewrite", json={"texts": [], "uncertain": True}), 422)
    assert client.get("/health").json()["model"]["assesses"] is False
    assert "needs word labels" in error(client.post("/v1/assess", json={"texts": [text], "terms": ["kettle"]}), 422)


def test_a_model_without_labels_only_encodes(altered, serve):
    client = serve(create_app(altered(supervised=False)))
    assert "inf objective" in error(client.post("/v1/analyze", json={"texts": TEXTS}), 422)
    assert len(results(client, "encode", texts=TEXTS)) == len(TEXTS)


def test_the_example_in_the_manual(client, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/server.md").read_text(encoding="utf-8")
    path, body, reply = re.search(r"curl http://[\d.:]+(\S+).*?-d '(.*?)'.*?```json(.*?)```", manual, re.S).groups()
    [found], [shown] = client.post(path, content=body, headers=JSON).json()["results"], json.loads(reply)["results"]
    assert found == shown | {"confidence": pytest.approx(shown["confidence"], abs=0.5)}


def test_every_route_takes_segment(client):
    text = "It is. It isn't."
    bodies = {"analyze": {}, "encode": {}, "flip": {}, "rewrite": {"negated": True}}
    bodies = {route: {"texts": [text], **body} for route, body in bodies.items()}
    for route, body in (bodies | {"compare": {"pairs": [{"left": text, "right": "It is."}]}}).items():
        auto, whole, wrong = (client.post(f"/v1/{route}", json=body | {"segment": s}) for s in ("auto", "none", "x"))
        assert (auto.status_code, whole.status_code, wrong.status_code) == (200, 200, 422)
        assert auto.json() != whole.json()
