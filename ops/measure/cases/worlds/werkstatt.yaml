# Model-labelled, and all made up.
name: werkstatt
kind: tables
half: tune
system: >-
  Du bist der Assistent der Fahrradwerkstatt „Speiche & Ritzel“ in Münster und verwaltest mit den Werkzeugen Reparaturaufträge,
  Zahlungen und SMS an die Kundschaft. Heute ist Mittwoch, der 14. Oktober 2026. Datumsangaben werden als JJJJ-MM-TT gespeichert,
  Beträge in Euro. Antworte kurz und auf Deutsch.
tables:
  auftraege:
  - {auftragsnummer: '2611', kunde: Helga Brinkmann, handy: 0171 3920014, fahrrad: Gazelle Hollandrad, arbeit: Licht, termin: '2026-10-05', mechaniker: Uwe, preis: '34', status: abgeholt}
  - {auftragsnummer: '2614', kunde: Tobias Krüger, handy: 0171 3920027, fahrrad: Cube Mountainbike, arbeit: Bremsen, termin: '2026-10-08', mechaniker: Selin, preis: '68', status: abholbereit}
  - {auftragsnummer: '2618', kunde: Anja Meier, handy: 0171 3920033, fahrrad: Kalkhoff E-Bike, arbeit: Inspektion, termin: '2026-10-12', mechaniker: Uwe, preis: '119', status: abholbereit}
  - {auftragsnummer: '2619', kunde: Mehmet Aydın, handy: 0171 3920046, fahrrad: Canyon Rennrad, arbeit: Schaltung, termin: '2026-10-13', mechaniker: Selin, preis: '85', status: in Arbeit}
  - {auftragsnummer: '2623', kunde: Lena Voßkamp, handy: 0171 3920052, fahrrad: Bullitt Lastenrad, arbeit: Bremsen, termin: '2026-10-14', mechaniker: Paul, preis: '240', status: in Arbeit}
  - {auftragsnummer: '2626', kunde: Anja Meyer, handy: 0171 3920068, fahrrad: Brompton Faltrad, arbeit: Reifen, termin: '2026-10-15', mechaniker: Paul, preis: '42', status: geplant}
  - {auftragsnummer: '2627', kunde: Sabine Krüger, handy: 0171 3920071, fahrrad: Stevens Trekkingrad, arbeit: Inspektion, termin: '2026-10-16', mechaniker: Uwe, preis: '79', status: geplant}
  - {auftragsnummer: '2630', kunde: Jörg Tenhagen, handy: 0171 3920085, fahrrad: Pegasus Cityrad, arbeit: Schaltung, termin: '2026-10-27', mechaniker: Selin, preis: '55', status: geplant}
  - {auftragsnummer: '2632', kunde: Friederike Lohse, handy: 0171 3920090, fahrrad: Diamant Tourenrad, arbeit: Licht, termin: '2026-10-16', mechaniker: Uwe, preis: '29', status: geplant}
  - {auftragsnummer: '2635', kunde: Jörg Tenhagen, handy: 0171 3920085, fahrrad: Puky Kinderrad, arbeit: Reifen, termin: '2026-10-20', mechaniker: Paul, preis: '24', status: geplant}
  - {auftragsnummer: '2638', kunde: Dariusz Nowak, handy: 0171 3920009, fahrrad: Rose Gravelbike, arbeit: Inspektion, termin: '2026-10-22', mechaniker: Selin, preis: '95', status: geplant}
  zahlungen:
  - {belegnummer: Q-881, auftragsnummer: '2611', betrag: '34', zahlart: bar, datum: '2026-10-06'}
  - {belegnummer: Q-882, auftragsnummer: '2623', betrag: '50', zahlart: Überweisung, datum: '2026-10-07'}
  - {belegnummer: Q-883, auftragsnummer: '2614', betrag: '20', zahlart: bar, datum: '2026-10-08'}
  - {belegnummer: Q-884, auftragsnummer: '2623', betrag: '65', zahlart: Karte, datum: '2026-10-12'}
  - {belegnummer: Q-885, auftragsnummer: '2638', betrag: '30', zahlart: Karte, datum: '2026-10-13'}
  - {belegnummer: Q-886, auftragsnummer: '2619', betrag: '40', zahlart: bar, datum: '2026-10-13'}
  sms:
  - {laufnummer: '301', handy: 0171 3920014, text: 'Ihr Licht geht wieder, das Rad steht bereit.'}
  - {laufnummer: '302', handy: 0171 3920052, text: 'Ihre Anzahlung ist eingegangen, vielen Dank.'}
  - {laufnummer: '303', handy: 0171 3920027, text: Ihr Mountainbike ist fertig.}
  - {laufnummer: '304', handy: 0171 3920046, text: Wir haben ein neues Schaltwerk bestellt.}
  - {laufnummer: '305', handy: 0171 3920085, text: Ihre beiden Termine sind eingetragen.}
  - {laufnummer: '306', handy: 0171 3920009, text: Ihr Termin am 22.10. ist bestätigt.}
tools:
- name: auftraege_suchen
  description: Sucht Reparaturaufträge. Alle Filter sind optional; ohne Filter kommen alle Aufträge zurück.
  does: find
  table: auftraege
  arguments: {'kunde?': string, 'fahrrad?': string, 'termin?': string, 'mechaniker?': [Uwe, Selin, Paul], 'status?': [geplant, in Arbeit, abholbereit, abgeholt]}
- name: auftrag_anlegen
  description: Legt einen neuen Reparaturauftrag an. kunde ist der Vor- und Nachname, termin der Werkstatttag (JJJJ-MM-TT).
  does: add
  table: auftraege
  arguments: {kunde: string, fahrrad: string, arbeit: [Inspektion, Bremsen, Schaltung, Reifen, Licht], termin: string}
  sets: {status: geplant}
- name: auftrag_aendern
  description: Ändert Termin, Mechaniker, Preis oder Handynummer eines Auftrags. Nur die Felder angeben, die sich ändern sollen.
  does: update
  table: auftraege
  arguments: {auftragsnummer: string, 'termin?': string, 'mechaniker?': [Uwe, Selin, Paul], 'preis?': number, 'handy?': string}
- name: status_setzen
  description: Setzt den Bearbeitungsstand eines Auftrags.
  does: update
  table: auftraege
  arguments: {auftragsnummer: string, status: [geplant, in Arbeit, abholbereit, abgeholt]}
- name: auftrag_stornieren
  description: Storniert einen Auftrag und entfernt ihn aus dem Werkstattplan.
  does: delete
  table: auftraege
  arguments: {auftragsnummer: string}
- name: zahlungen_suchen
  description: Listet gebuchte Zahlungen auf, wahlweise nach Auftrag, Tag oder Zahlart gefiltert.
  does: find
  table: zahlungen
  arguments: {'auftragsnummer?': string, 'datum?': string, 'zahlart?': [bar, Karte, Überweisung]}
- name: zahlung_buchen
  description: Bucht eine Zahlung oder Anzahlung mit dem heutigen Datum auf einen Auftrag. Betrag in Euro.
  does: add
  table: zahlungen
  arguments: {auftragsnummer: string, betrag: number, zahlart: [bar, Karte, Überweisung]}
  sets: {datum: '2026-10-14'}
- name: zahlung_loeschen
  description: Löscht eine irrtümlich gebuchte Zahlung.
  does: delete
  table: zahlungen
  arguments: {belegnummer: string}
- name: sms_senden
  description: Schickt eine SMS. Die Handynummer so angeben, wie sie im Auftrag steht.
  does: add
  table: sms
  arguments: {handy: string, text: string}
tasks:
- id: werkstatt-01
  kind: one-call
  language: de
  prompt: Auftrag 2626 übernimmt Selin, trag das bitte ein.
  calls:
  - [auftrag_aendern, {auftragsnummer: '2626', mechaniker: Selin}]
- id: werkstatt-02
  kind: lookup-change
  language: de
  prompt: Das Lastenrad ist fertig und kann abgeholt werden. Stell den Status bitte um.
  calls:
  - [auftraege_suchen, {fahrrad: Lastenrad}]
  - [status_setzen, {auftragsnummer: '2623', status: abholbereit}]
- id: werkstatt-03
  kind: lookup-change
  language: de
  prompt: Herr Nowak hat angerufen, er braucht die Inspektion doch nicht. Nimm den Auftrag raus.
  calls:
  - [auftraege_suchen, {kunde: Nowak}]
  - [auftrag_stornieren, {auftragsnummer: '2638'}]
- id: werkstatt-04
  kind: lookup-change
  language: de
  prompt: Frau Krüger schafft es diese Woche nicht mehr. Verschieb ihren Termin auf kommenden Montag.
  calls:
  - [auftraege_suchen, {kunde: Krüger}]
  - [auftrag_aendern, {auftragsnummer: '2627', termin: '2026-10-19'}]
- id: werkstatt-05
  kind: one-call
  language: de
  prompt: Neue Kundin, Carla Wiesner, bringt übermorgen ihr Liegerad vorbei, die Bremsen quietschen. Leg dafür einen Auftrag an.
  matches: {auftraege/new1/fahrrad: liegerad}
  calls:
  - [auftrag_anlegen, {kunde: Carla Wiesner, fahrrad: Liegerad, arbeit: Bremsen, termin: '2026-10-16'}]
- id: werkstatt-06
  kind: lookup-change
  language: de
  prompt: Friederike Lohse hat gerade 12,50 € in bar angezahlt, bitte verbuchen.
  calls:
  - [auftraege_suchen, {kunde: Lohse}]
  - [zahlung_buchen, {auftragsnummer: '2632', betrag: 12.5, zahlart: bar}]
- id: werkstatt-07
  kind: lookup-change
  language: de
  prompt: Schreib Mehmet Aydın eine SMS, dass sein Rad erst am Freitag fertig wird. Am Auftrag musst du nichts ändern.
  matches: {sms/new1/handy: '^(0|\+49 ?)171\W?3920046$', sms/new1/text: 'freitag|16\.'}
  calls:
  - [auftraege_suchen, {kunde: Mehmet}]
  - [sms_senden, {handy: 0171 3920046, text: 'Guten Tag Herr Aydın, Ihr Rad wird leider erst am Freitag fertig.'}]
- id: werkstatt-08
  kind: lookup-change
  language: de
  prompt: Storniere bitte den nächsten Termin von Jörg Tenhagen, der spätere bleibt.
  calls:
  - [auftraege_suchen, {kunde: Tenhagen}]
  - [auftrag_stornieren, {auftragsnummer: '2635'}]
- id: werkstatt-09
  kind: two-changes
  language: de
  prompt: Uwe hat diesen Freitag frei. Gib alle seine Aufträge von dem Tag an Paul.
  calls:
  - [auftraege_suchen, {mechaniker: Uwe, termin: '2026-10-16'}]
  - [auftrag_aendern, {auftragsnummer: '2627', mechaniker: Paul}]
  - [auftrag_aendern, {auftragsnummer: '2632', mechaniker: Paul}]
- id: werkstatt-10
  kind: two-changes
  language: de
  prompt: Anja Meier hat eben ihr E-Bike mitgenommen und den vollen Preis mit Karte bezahlt. Buch die Zahlung und setz den Auftrag auf abgeholt.
  calls:
  - [auftraege_suchen, {kunde: Anja Meier}]
  - [zahlung_buchen, {auftragsnummer: '2618', betrag: 119, zahlart: Karte}]
  - [status_setzen, {auftragsnummer: '2618', status: abgeholt}]
- id: werkstatt-11
  kind: lookup-change
  language: de
  prompt: Beim Faltrad muss auch das Felgenband neu, das macht 6 Euro mehr. Pass den Preis an.
  calls:
  - [auftraege_suchen, {fahrrad: Faltrad}]
  - [auftrag_aendern, {auftragsnummer: '2626', preis: 48}]
- id: werkstatt-12
  kind: lookup-change
  language: de
  prompt: Die letzte Zahlung von Lena Voßkamp war eine Fehlbuchung. Lösch sie bitte.
  calls:
  - [auftraege_suchen, {kunde: Voßkamp}]
  - [zahlungen_suchen, {auftragsnummer: '2623'}]
  - [zahlung_loeschen, {belegnummer: Q-884}]
- id: werkstatt-13
  kind: two-changes
  language: de
  prompt: Das Gravelbike können wir schon morgen drannehmen. Zieh den Termin vor und sag dem Kunden per SMS Bescheid.
  matches: {sms/new1/handy: '^(0|\+49 ?)171\W?3920009$', sms/new1/text: 'morgen|15|donnerstag'}
  calls:
  - [auftraege_suchen, {fahrrad: Gravelbike}]
  - [auftrag_aendern, {auftragsnummer: '2638', termin: '2026-10-15'}]
  - [sms_senden, {handy: 0171 3920009, text: 'Guten Tag Herr Nowak, Ihr Termin ist jetzt schon morgen, am 15.10.'}]
- id: werkstatt-14
  kind: question
  language: de
  prompt: Wer von uns schraubt eigentlich gerade an dem Rennrad?
  says: ['\bSelin\b']
  calls:
  - [auftraege_suchen, {fahrrad: Rennrad}]
  answer: Daran arbeitet Selin.
- id: werkstatt-15
  kind: question
  language: de
  prompt: Wie viel muss Tobias Krüger bei der Abholung noch zahlen, wenn man seine Anzahlung abzieht?
  says: ['(?<![\d.,])48(?!\d|[.,]0*[1-9])']
  calls:
  - [auftraege_suchen, {kunde: Tobias Krüger}]
  - [zahlungen_suchen, {auftragsnummer: '2614'}]
  answer: Es sind noch 48 € offen.
- id: werkstatt-16
  kind: question
  language: de
  prompt: Welche Kunden haben ein fertiges Rad bei uns stehen, das noch nicht abgeholt wurde?
  says: ['Krüger', 'Meier']
  calls:
  - [auftraege_suchen, {status: abholbereit}]
  answer: Tobias Krüger und Anja Meier.
- id: werkstatt-17
  kind: question
  language: de
  prompt: Was haben wir gestern insgesamt eingenommen?
  says: ['(?<![\d.,])70(?!\d|[.,]0*[1-9])']
  calls:
  - [zahlungen_suchen, {datum: '2026-10-13'}]
  answer: Gestern waren es 70 €.
- id: werkstatt-18
  says: ['\?|Betrag']
  kind: no-change
  language: de
  prompt: Anja Meyer hat für ihr Faltrad was mit Karte angezahlt, buch das bitte ein.
  calls:
  - [auftraege_suchen, {kunde: Anja Meyer}]
  answer: Wie hoch war die Anzahlung?
- id: werkstatt-19
  says: ['\b(kein\w*|nicht)\b']
  kind: no-change
  language: de
  prompt: Bitte den Auftrag von Martin Lohmann stornieren, er hat sich ein neues Rad gekauft.
  calls:
  - [auftraege_suchen, {kunde: Lohmann}]
  answer: Für Martin Lohmann gibt es keinen Auftrag.
- id: werkstatt-20
  says: ['\?|nenn']
  kind: no-change
  language: de
  prompt: Trag bei Friederike Lohse ihre neue Handynummer ein, die alte stimmt nicht mehr.
  calls:
  - [auftraege_suchen, {kunde: Lohse}]
  answer: Wie lautet die neue Nummer?
