"""`ask` from end to end, with the small local model."""

from datetime import UTC, date, datetime, timedelta

import pytest

from scrapemind import UsageError, ask, ask_many, index, search
from tests.support.server import Reply, article

SHOP = article(
    "Harbor Beans",
    """<h2 id="history">History</h2>
    <p>Harbor Beans was founded in 1971 by Ada Marsh.</p>
    <p>The company opened its 500th store in 1991.</p><p>By 2008 it had 500 US locations.</p>
    <h2>Subscriptions</h2>
    <table><tr><th>Plan<th>Monthly price<th>Bags a month
    <tr><td>Starter<td>£12<td>2<tr><td>Connoisseur<td>£30<td>6</table>""",
)
FOUNDED = "When was Harbor Beans founded?"


def deposit(amount, lang="en"):
    return article("Bike hire", f"<p>The deposit for a tandem is {amount} pounds.</p>", lang)


DEPOSIT = "What is the deposit for a tandem?"


def test_an_answer_quotes_its_chunk_marks_its_key_and_links_to_the_passage(server):
    url = server.add("/", SHOP)
    answer = ask(url, FOUNDED)
    assert answer.status == "answered" and "founded in 1971" in answer.answer
    quote = answer.quotes[0]
    assert answer.chunks[quote.chunk].text[quote.start :].startswith(quote.text)
    assert [quote.text[start:end] for start, end in quote.marks] == ["1971"]
    assert quote.url.startswith(f"{url}#history:~:text=Harbor")
    assert answer.sources[0].fetched_at == answer.chunks[0].fetched_at


def test_a_table_answer_names_its_row_and_column(server):
    answer = ask(server.add("/", SHOP), "What is the monthly price of the Connoisseur plan?")
    assert "Plan: Connoisseur; Monthly price: £30" in answer.answer
    assert "£12" not in answer.answer


def test_old_counts_are_not_given_as_the_total(server, default_model):
    answer = ask(server.add("/", SHOP), "How many locations does it have?")
    assert (answer.status, answer.answer) == ("not_found", None)
    related = " ".join(quote.text for quote in answer.related)
    assert "500th store in 1991" in related and "2008 it had 500 US locations" in related


def test_a_question_about_the_whole_page_is_not_answered_from_a_part(server):
    answer = ask(server.add("/", SHOP), "Summarise this page")
    assert answer.status == "undecided" and "whole page" in answer.message


def test_the_cheapest_is_worked_out_from_all_the_rows(server):
    answer = ask(server.add("/", SHOP), "Which plan is the cheapest?")
    assert "2 rows" in answer.answer and "Starter" in answer.answer
    assert "Connoisseur" not in answer.answer
    assert answer.value == "Starter" and "£12" in answer.answer


def test_a_plan_that_heads_its_column_is_the_value(server):
    table = """<table><tr><th><th>Solo<th>Team
    <tr><td>Price<td>£9<td>£20<tr><td>Seats<td>1<td>8</table>"""
    answer = ask(server.add("/", article("Plans", table)), "Which plan has the most seats?")
    assert answer.value == "Team" and "8" in answer.answer


def test_a_section_that_runs_past_its_chunk_brings_the_next_along(server):
    rules = "".join(f"<li>Rule {n} says that boats give way to swimmers here." for n in range(60))
    others = "".join(f"<h2>{n}. Dues</h2><p>{'Dues are paid yearly. ' * 80}</p>" for n in range(5))
    url = server.add("/", article("Club", f"{others}<h2>7. Rules</h2><ul>{rules}</ul>"))
    answer = ask(url, "What does section 7 say?")
    assert all(f"\n- Rule {n} says" in answer.answer for n in range(60))
    assert len({quote.chunk for quote in answer.quotes}) > 1
    assert all(quote.text in answer.chunks[quote.chunk].text for quote in answer.quotes)


def test_an_exact_code_in_a_long_table_is_never_not_found(server):
    rows = "".join(f"<tr><td>K{n}<td>Bolt<td>£{n % 17}.{n % 90 + 10}" for n in range(100, 700))
    page = article("Parts", f"<table><tr><th>Item<th>Name<th>Price{rows}</table>")
    answer = ask(server.add("/", page), "Item K482")
    assert answer.status != "not_found"
    assert "K482" in (answer.quotes or answer.related)[0].text


def test_a_changelog_does_not_answer_in_place_of_the_rule(tmp_path, default_model):
    path = tmp_path / "rules.md"
    path.write_text(
        "# Hall rules\n\n## Food\n\nIn the main hall, guests must not attempt to bring food, "
        "except, in sealed jars, for infants that they accompany.\n\n## Revision history\n\n"
        "Guests may bring food, in sealed jars, for infants that they accompany.\n"
    )
    answer = ask(str(path), "Can guests bring food?")
    assert not any(quote.voice for quote in answer.quotes)
    assert "must not" in (answer.quotes or answer.related)[0].text


def test_a_review_answers_only_where_the_page_does_not_and_is_labelled(server):
    review = """<h2>Customer reviews</h2><div class="review" itemprop="review">
        <p>The deposit for a tandem is 90 pounds.</p></div>"""
    own = ask(server.add("/own", deposit(135).replace("</p>", f"</p>{review}", 1)), DEPOSIT)
    assert "135" in own.answer and "90" not in own.answer
    alone = ask(
        server.add("/alone", article("Bike hire", f"<p>We hire bikes.</p>{review}")), DEPOSIT
    )
    assert alone.answer.startswith("From a review: ") and alone.quotes[0].voice == "review"


def test_a_statement_gets_a_verdict(server):
    answer = ask(server.add("/", deposit(135)), "Is it true that the deposit for a tandem is £150?")
    assert answer.yes_no == "no" and "135 pounds" in answer.quotes[0].text


def test_a_copy_that_was_not_seen_in_a_browser_is_read_again_by_default(server, settings):
    script = "<script>document.querySelector('p').innerText = 'The deposit is 58 pounds.'</script>"
    url = server.add("/", deposit(0).replace("</p>", f"</p>{script}", 1))
    assert "is 0 pounds" in search(url, DEPOSIT, settings=settings.replace(render="never"))[0].text
    assert "is 58 pounds" in search(url, DEPOSIT)[0].text


def test_a_page_that_gave_nothing_is_named(server):
    urls = [server.add("/a", deposit(135)), server.add("/b", SHOP)]
    answer = ask(urls, DEPOSIT)
    assert answer.answer.startswith(f"{urls[0].removeprefix('http://')}: ")
    assert f"No answer came from {urls[1]}" in answer.message


def test_a_guessed_question_is_never_not_found(server):
    answer = ask(server.add("/", SHOP), "Who is its finance director?", earlier=[FOUNDED])
    assert answer.status == "undecided" and "Taken as" in answer.message


def test_what_a_partial_page_lacks_is_not_reported_as_absent(server, default_model):
    whole = ask(server.add("/whole", SHOP), "Who is the finance director?")
    cut = ask(
        server.add("/cut", Reply(SHOP, cut_at=len(SHOP) - 60)), "Who is the finance director?"
    )
    assert (whole.status, cut.status) == ("not_found", "undecided")
    assert "not read in full" in cut.message


def test_four_chunks_are_found_in_a_long_page(server):
    filler = "".join(
        f"<h2>Walk {n}</h2><p>{f'Path {n} climbs through woods and fields to a ridge. ' * 30}</p>"
        for n in range(12)
    )
    url = server.add("/", article("Walks", f"{filler}<h2>Climate</h2><p>July is humid.</p>"))
    chunks = search(url, "which month is muggy")
    assert len(chunks) == 4 and "July is humid." in chunks[0].text
    assert chunks == sorted(chunks, key=lambda chunk: -chunk.score)


@pytest.mark.parametrize("question", ["Quel est le prix du billet ?", "How much is a ticket?"])
def test_another_language_is_answered_in_the_pages_words(question, server):
    other = "".join(
        f"<h2>{topic}</h2><p>{f'Les {topic} du parc sont très appréciés des visiteurs. ' * 30}</p>"
        for topic in ("jardins", "arbres", "oiseaux", "chemins", "bassins", "rosiers")
    )
    page = article("Le parc", f"{other}<h2>Tarifs</h2><p>Le billet coûte 12 euros.</p>", "fr")
    answer = ask(server.add("/", page), question)
    assert (answer.answer, answer.yes_no) == ("Le parc › Tarifs: Le billet coûte 12 euros.", None)


def test_a_foreign_question_on_an_english_page_is_answered_or_refused(server):
    url = server.add("/", SHOP)
    assert "1971" in ask(url, "Wann wurde Harbor Beans gegründet?").answer
    assert ask(url, "Wer ist der Finanzchef?").answer is None


def test_a_miss_is_not_found_only_in_the_pages_own_language(server):
    body = (
        "<p>La renta se abona por domiciliación bancaria. No se aceptan pagos en efectivo.</p>"
        "<p>Las bicicletas se guardan en el patio interior.</p>"
        "<p>La piscina abre del 15 de junio al 10 de septiembre.</p>"
    )
    url = server.add("/", article("Alquiler", body, "es"))
    assert ask(url, "¿Quién es el arquitecto?").status == "not_found"
    assert ask(url, "Who is the architect?").status == "undecided"


@pytest.mark.parametrize("question", ["Fasse die Seite zusammen", "このページを要約して"])
def test_a_summary_asked_for_in_another_language_is_not_denied(question, server):
    answer = ask(server.add("/", SHOP), question)
    assert answer.status == "undecided" and "whole page" in answer.message


def test_a_follow_up_is_resolved_and_says_how(server):
    earlier = ["What is the monthly price of Connoisseur?"]
    answer = ask(server.add("/", SHOP), "What about Starter?", earlier=earlier)
    assert "£12" in answer.answer and "monthly price of Starter" in answer.message


def test_earlier_questions_are_no_evidence(server):
    earlier = ["The finance director is Tom Reed, right?"]
    assert (
        ask(server.add("/", SHOP), "Who is the finance director?", earlier=earlier).answer is None
    )


def test_pages_that_disagree_are_both_shown_with_their_dates(server):
    urls = [server.add("/a", deposit(135)), server.add("/b", deposit(150))]
    answer = ask(urls, DEPOSIT)
    assert "135" in answer.answer and "150" in answer.answer
    assert {answer.chunks[quote.chunk].url for quote in answer.quotes} == set(urls)
    assert "different answers" in answer.message
    assert answer.message.count(f"read {answer.sources[0].fetched_at.date()}") == 2


def test_an_unreadable_page_is_named_and_does_not_sink_the_rest(server):
    urls = [server.add("/a", deposit(135)), f"{server.base}/gone", "http://"]
    answer = ask(urls, DEPOSIT)
    assert "135" in answer.answer and "/gone" in answer.message
    assert [source.status for source in answer.sources] == ["ok", "unreadable", "unreadable"]
    assert ask(urls, "Who is the finance director?").status == "undecided"


def test_a_repeat_comes_from_the_cache_until_the_page_changes(server, settings):
    url, fresh = server.add("/", deposit(135)), settings.replace(max_age=0)
    first, again = ask(url, DEPOSIT), ask(url, DEPOSIT)
    assert (first.cached, again.cached, server.hits("/")) == (False, True, 1)
    assert first.usage.texts_embedded > again.usage.texts_embedded == 0
    checked = ask(url, DEPOSIT, settings=fresh)
    assert checked.cached and checked.sources[0].fetched_at > first.sources[0].fetched_at
    server.add("/", deposit(150))
    changed = ask(url, DEPOSIT, settings=fresh)
    assert not changed.cached and "150" in changed.answer and "135" not in changed.chunks[0].text


def test_an_old_copy_is_revalidated_by_its_etag(server, settings):
    url = server.add("/", [Reply(deposit(135), headers={"ETag": '"a"'}), Reply(status=304)])
    index(url)
    assert "135" in ask(url, DEPOSIT, settings=settings.replace(max_age=0)).answer
    assert server.requests[-1].headers["if-none-match"] == '"a"'


@pytest.mark.parametrize("failure", [Reply("Forbidden", 403), Reply("<html></html>")])
def test_the_last_good_copy_answers_and_states_its_age(failure, server, settings):
    url = server.add("/", [deposit(135), failure])
    index(url)
    answer = ask(url, DEPOSIT, settings=settings.replace(max_age=0, render="never"))
    assert "135" in answer.answer and answer.sources[0].stale
    assert "from the copy read just now" in answer.message


def test_a_page_that_is_gone_stops_answering(server, settings):
    url = server.add("/", [deposit(135), Reply("Gone", 410)])
    ask(url, DEPOSIT)
    assert ask(url, DEPOSIT, settings=settings.replace(max_age=0)).status == "unreadable"
    assert ask(url, DEPOSIT).status == "unreadable"


def test_as_of_answers_from_the_past_without_fetching(server, settings):
    url = server.add("/", [deposit(135), deposit(150)])
    then = ask(url, DEPOSIT)
    moment = datetime.now(UTC)
    index(url, settings=settings.replace(max_age=0))
    past = ask(url, DEPOSIT, as_of=moment)
    assert "135" in past.answer and past.sources[0].content_hash == then.sources[0].content_hash
    assert server.hits("/") == 2
    with pytest.raises(UsageError, match="history"):
        ask(url, DEPOSIT, as_of=moment - timedelta(days=2))


def test_a_stored_private_page_is_closed_to_someone_else(server, settings):
    url, foreign = server.add("/", deposit(135)), settings.replace(foreign_urls=True)
    ask(url, DEPOSIT)
    assert ask(url, DEPOSIT, settings=foreign).status == "unreadable"
    with pytest.raises(UsageError, match="not public"):
        ask(url, DEPOSIT, as_of=date(2999, 1, 1), settings=foreign)
    assert "135" in ask(url, DEPOSIT, settings=foreign.replace(allow_private=True)).answer


def test_a_local_file_is_read_afresh_each_time(tmp_path):
    path = tmp_path / "hire.html"
    for amount in (135, 150):
        path.write_text(deposit(amount))
        assert str(amount) in ask(str(path), DEPOSIT).answer


def test_many_questions_come_back_in_order_and_read_their_page_once(server):
    url = server.add("/", Reply(SHOP, delay=0.2))
    first, empty, last = ask_many([(url, FOUNDED), (url, " "), (url, "Who founded Harbor Beans?")])
    assert first.result().question == FOUNDED and "Ada Marsh" in last.result().answer
    assert isinstance(empty.exception(), UsageError)
    assert server.hits("/") == 1
