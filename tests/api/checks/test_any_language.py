"""Coaching on tools whose every name is in another language, with a scripted model and the real decider."""

import json
import re
from dataclasses import astuple, replace

import pytest

from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tandem.api.reading.language import ENGLISH, LANGUAGES
from tandem.api.reading.sentences import is_a_question
from tests.support.guards import call, chat, ledger_of, plain, tool, turn

TEXT = {"type": "string"}
STATES = {"type": "string", "enum": ["in corso", "in ritardo"]}
TOOLS = (
    replace(tool("cerca_prestiti", lettore=TEXT, titolo=TEXT, stato=STATES), effect="looks"),
    replace(tool("chiudi_prestito", "numero_prestito"), effect="destroys"),
    replace(tool("cerca_sale", nome=TEXT), effect="looks"),
    replace(tool("libera_sale", "codice_sala"), effect="destroys"),
)
LOANS = [
    {"numero_prestito": "P41", "titolo": "Il barone rampante", "lettore": "Anna Greco"},
    {"numero_prestito": "P42", "titolo": "La tregua", "lettore": "Anna Greco"},
]
ANNAS = call("cerca_prestiti", lettore="Anna Greco")
FOUND = (ANNAS, json.dumps(LOANS))
RETURNED = "Anna Greco ha restituito il libro stamattina, chiudi il prestito per favore."


def library(task, *steps):
    return chat(task, *steps, tools=TOOLS)


def close(loan):
    return call("chiudi_prestito", numero_prestito=loan)


def test_each_kind_of_record_has_an_example():
    shown = [made.name for message in turn(library(RETURNED), "Quale?")[0][0].messages for made in message.tool_calls]
    assert shown == [one.name for one in TOOLS]


def test_a_made_up_key_leads_to_the_look_for_it():
    asked, calls, _ = turn(library(RETURNED), [close("123456")], [ANNAS], level="safe")
    assert (asked[1].allowed_tools, calls) == (("cerca_prestiti",), [ANNAS])


def test_a_change_to_the_row_that_is_named_goes_through():
    made = close("P42")
    assert turn(library("Chiudi il prestito di La tregua.", FOUND), [made])[1] == [made]


def test_the_question_is_in_the_users_language_and_a_yes_answers_it():
    request, pending = library(RETURNED, FOUND), Pending()
    question = turn(request, [close("P42")], pending=pending)[2]
    assert question == 'Chiudi prestito "Anna Greco, La tregua". Devo procedere in questo modo?'
    agreed = replace(
        request, messages=(*request.messages, ChatMessage("assistant", question), ChatMessage("user", "Sì."))
    )
    asked, calls, _ = turn(agreed, "Cosa?", pending=pending)
    assert (asked, plain(calls)) == ([], plain([close("P42")]))


def test_the_examples_and_the_reminder_are_in_the_users_language():
    messages = turn(library(RETURNED, FOUND), "Quale?")[0][0].messages
    assert messages[0].text == "Per favore, chiudi prestito: quello che si chiama zorbo."
    assert messages[-1].note.endswith("Se è tutto fatto, dammi la risposta.")


def test_a_user_whose_language_has_no_phrases_gets_no_english_advice():
    request = library("Anna Greco palautti kirjan tänä aamuna, sulje hänen lainansa.", FOUND)
    assert turn(request, "Mikä?")[0][0].messages == request.messages


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_language_has_the_gaps_that_english_has(language):
    def gaps(phrases):
        return [sorted(re.findall(r"{\w+}", str(phrase))) for phrase in astuple(phrases)]

    assert gaps(language) == gaps(ENGLISH)
    assert is_a_question(language.go_ahead)


def test_the_key_of_one_kind_of_record_is_not_taken_for_anothers():
    tools = (*TOOLS, replace(tool("prenota_sala", "codice_sala"), effect="changes"))
    request = chat("Prenota una sala per La tregua.", FOUND, tools=tools)
    asked, calls, _ = turn(request, [call("prenota_sala", codice_sala="P42")])
    assert ("is a numero_prestito" in asked[1].messages[-1].text, calls) == (True, [])


def test_a_row_that_only_a_wider_search_has_shown_is_not_taken_for_the_one_that_was_named():
    in_vain = (call("cerca_prestiti", lettore="Anna Greco", titolo="Pinocchio"), "[]")
    request = library("Chiudi il prestito di Pinocchio di Anna Greco.", in_vain, (ANNAS, json.dumps(LOANS[:1])))
    assert turn(request, [close("P41")])[1] == []


def test_a_search_is_widened_without_a_title_or_a_choice_and_never_with_a_part_of_a_choice():
    def widened(task, **filters):
        return plain(turn(library(task, (call("cerca_prestiti", **filters), "[]")), "Niente.")[1])

    assert widened("Trova i prestiti della Sig. Greco, per favore.", lettore="Sig. Greco") == [
        ("cerca_prestiti", {"lettore": "Greco"})
    ]
    assert widened("Segna Greco in ritardo.", lettore="Greco", stato="in ritardo") == [
        ("cerca_prestiti", {"lettore": "Greco"})
    ]
    assert widened("Chi è in ritardo?", stato="in ritardo") == []


def test_no_rows_may_be_the_answer_to_a_request_about_all():
    task = "Chiudi tutti i prestiti in ritardo di Anna Greco."
    in_vain = (call("cerca_prestiti", lettore="Anna Greco", stato="in ritardo"), "[]")
    assert turn(library(task, in_vain), "Non ce ne sono.")[1] == []
    current = (ANNAS, json.dumps([loan | {"stato": "in corso"} for loan in LOANS]))
    assert turn(library(task, in_vain, current), [close("P41"), close("P42")])[1] == []


def test_a_key_whose_name_is_unknown_is_told_by_its_place_in_the_tools():
    tools = (
        replace(tool("cerca_soci", nominativo=TEXT, tessera=TEXT), effect="looks"),
        replace(tool("sospendi_socio", "tessera"), effect="changes"),
        replace(tool("rinnova_socio", "tessera"), effect="changes"),
    )
    look = call("cerca_soci", nominativo="Anna Greco")
    request = chat("Sospendi l'abbonamento di Anna Greco.", tools=tools)
    asked, calls, _ = turn(request, [call("sospendi_socio", tessera="123456")], [look], level="safe")
    assert (asked[1].allowed_tools, calls) == (("cerca_soci",), [look])


def test_an_example_never_searches_for_a_name_under_an_id():
    tools = (
        replace(tool("cerca_prestiti", lettore=TEXT), effect="looks"),
        replace(tool("cerca_multe", numero_prestito=TEXT, data=TEXT), effect="looks"),
        replace(tool("annulla_multe", "id_multa"), effect="destroys"),
    )
    messages = turn(chat(RETURNED, tools=tools), "Quale?")[0][0].messages
    shown = [made.parsed_arguments() for message in messages for made in message.tool_calls]
    assert shown == [{"lettore": "zorbo"}, {"numero_prestito": "zorbo-7"}, {"id_multa": "zorbo-8"}]


def test_a_name_that_a_search_has_not_found_is_not_put_to_the_user_as_a_key():
    _, calls, words = turn(library(RETURNED, (ANNAS, "[]")), [close("Anna Greco")], "Non ha prestiti.", widen="off")
    assert (calls, words) == ([], "Non ha prestiti.")


@pytest.mark.parametrize(
    ("task", "numbers"),
    [
        ("Sube el termostato de la cocina dos grados, por favor.", {2}),
        ("Mostre as contas dos hóspedes de hoje.", set()),
    ],
)
def test_a_small_number_is_read_by_the_language_of_the_request(task, numbers):
    assert ledger_of(library(task)).wish.numbers == numbers


def test_the_days_of_rows_may_be_written_with_dots():
    rows = [LOANS[0] | {"inizio": "02.06.2031"}, LOANS[1] | {"inizio": "30.05.2031"}]
    request = library("Close Anna Greco's first loan.", (ANNAS, json.dumps(rows)))
    assert "the first one has the numero_prestito P42" in turn(request, "Fatto?")[0][0].messages[-1].note
