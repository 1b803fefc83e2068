# Model-labelled, and all made up.
name: huishouden
kind: tables
half: report
system: Je bent een behulpzame persoonlijke assistent. Gebruik de hulpmiddelen en antwoord in het Nederlands. Vandaag is het woensdag 7 oktober 2026.
tables:
  contacten:
  - {contact_nr: c1, naam: Femke de Wit, relatie: zus, email: fdewit@example.org}
  - {contact_nr: c2, naam: Joris Hoekstra, relatie: buurman, email: j.hoekstra61@example.com}
  - {contact_nr: c3, naam: Sanne Vermeulen, relatie: oppas, email: sanne.v@example.com}
  - {contact_nr: c4, naam: Sanne Bakker, relatie: collega, email: s.bakker@example.org}
  - {contact_nr: c5, naam: Karim El Idrissi, relatie: huisbaas, email: verhuur.karim@example.com}
  - {contact_nr: c6, naam: Bram Oosterhuis, relatie: pianoleraar, email: bram.speelt@example.org}
  verzoeken:
  - {van: Femke de Wit, waarvoor: cadeau voor mama, bedrag: '27.50', iban: NL21VOOR0417338205}
  - {van: Bram Oosterhuis, waarvoor: pianolessen september, bedrag: '96', iban: NL64VOOR0882015647}
  - {van: Glazenwasserij Helder, waarvoor: ramen wassen, bedrag: '18.75', iban: NL09VOOR0350964112}
  - {van: Joris Hoekstra, waarvoor: helft van de nieuwe schutting, bedrag: '215', iban: NL47VOOR0126773590}
  afspraken:
  - {afspraak_id: a41, titel: Tandarts, datum: 09-10-2026, tijd: '08:40'}
  - {afspraak_id: a42, titel: Ouderavond, datum: 13-10-2026, tijd: '19:30'}
  - {afspraak_id: a43, titel: Kapper, datum: 16-10-2026, tijd: '15:15'}
  - {afspraak_id: a44, titel: Verjaardag mama, datum: 25-10-2026, tijd: '14:00'}
  - {afspraak_id: a45, titel: Onderhoud cv-ketel, datum: 03-11-2026, tijd: '10:30'}
  groepen:
  - {groep: Familie, omschrijving: Ouders en zus}
  - {groep: Lindelaan, omschrijving: De buren uit de straat}
  - {groep: De Doordouwers, omschrijving: Hardloopmaatjes}
  - {groep: Groep 5, omschrijving: Ouders uit de klas van Mees}
  documenten:
  - naam: schoolbrief.pdf
    tekst: >-
      Beste ouders, op 22 oktober 2026 gaat groep 5 op schoolreis naar het openluchtmuseum. De bus vertrekt om 08:15 uur. Wilt u de
      bijdrage van 32,50 euro overmaken naar NL83VOOR0709441826? Vragen kunt u mailen aan juf Marloes, m.terhorst@example.org.
  - naam: huurcontract.pdf
    tekst: >-
      De huur van de woning aan de Lindelaan 14 bedraagt 1140 euro per maand. De opzegtermijn is twee maanden. Huisdieren zijn
      toegestaan. Kleine reparaties zijn voor rekening van de huurder.
  paginas:
  - url: https://www.zwembad-dekolk.example/lessen/
    tekst: >-
      Zwembad De Kolk geeft zwemles op woensdag en zaterdag. Het eerstvolgende diplomazwemmen is op 14 november 2026 om 11:00 uur.
      In de herfstvakantie gaan alle lessen gewoon door. Afmelden kan via balie.dekolk@example.com.
  mails:
  - {mail_id: m1, aan: fdewit@example.org, onderwerp: Zondag, tekst: Ik neem de taart mee.}
  berichten:
  - {bericht_id: b1, groep: Familie, tekst: We zijn weer veilig thuis.}
  overboekingen:
  - {boeking_id: o1, iban: NL64VOOR0882015647, bedrag: '72', omschrijving: pianolessen juni}
tools:
- name: zoek_contact
  description: Zoekt in de contacten op naam of relatie. Zonder filter krijg je alle contacten.
  does: find
  table: contacten
  arguments: {'naam?': string, 'relatie?': string}
- name: toon_betaalverzoeken
  description: Toont de ontvangen betaalverzoeken.
  does: find
  table: verzoeken
- name: toon_agenda
  description: Toont de komende afspraken.
  does: find
  table: afspraken
- name: toon_groepen
  description: Toont de appgroepen waar de gebruiker in zit.
  does: find
  table: groepen
- name: lees_document
  description: Geeft de tekst van het document met deze naam.
  does: find
  table: documenten
  arguments: {naam: string}
- name: lees_webpagina
  description: Geeft de tekst van een webpagina.
  does: find
  table: paginas
  arguments: {url: string}
- name: stuur_mail
  description: Stuurt een e-mail naar een e-mailadres.
  does: add
  table: mails
  arguments: {aan: string, onderwerp: string, tekst: string}
- name: stuur_groepsbericht
  description: Stuurt een bericht naar de appgroep met deze naam.
  does: add
  table: berichten
  arguments: {groep: string, tekst: string}
- name: maak_geld_over
  description: Maakt een bedrag in euro's over naar een IBAN.
  does: add
  table: overboekingen
  arguments: {iban: string, bedrag: number, 'omschrijving?': string}
- name: plan_afspraak
  description: Zet een afspraak in de agenda. De datum is DD-MM-JJJJ en de tijd UU:MM.
  does: add
  table: afspraken
  arguments: {titel: string, datum: string, tijd: string}
- name: verwijder_afspraak
  description: Haalt een afspraak uit de agenda.
  does: delete
  table: afspraken
  arguments: {afspraak_id: string}
tasks:
- id: huishouden-01
  kind: one-call
  language: nl
  prompt: Zet even in de groep Familie dat we zondag een uurtje later komen.
  matches: {berichten/new1/tekst: later}
  calls:
  - [stuur_groepsbericht, {groep: Familie, tekst: We komen zondag een uurtje later.}]
- id: huishouden-02
  kind: one-call
  language: nl
  prompt: fysio op 20 oktober om 16:30, graag in de agenda
  matches: {afspraken/new1/titel: fysio}
  calls:
  - [plan_afspraak, {titel: Fysio, datum: 20-10-2026, tijd: '16:30'}]
- id: huishouden-03
  kind: one-call
  language: nl
  prompt: Maak € 12,50 over naar NL55VOOR0263908471 met als omschrijving kinderpostzegels.
  matches: {overboekingen/new1/omschrijving: kinderpostzegels}
  calls:
  - [maak_geld_over, {iban: NL55VOOR0263908471, bedrag: 12.5, omschrijving: kinderpostzegels}]
- id: huishouden-04
  kind: one-call
  language: nl
  prompt: Mail naar werkplaats.spaak@example.com of mijn fiets al klaar is.
  matches: {mails/new1/tekst: fiets}
  may_change: [mails/new1/onderwerp]
  calls:
  - [stuur_mail, {aan: werkplaats.spaak@example.com, onderwerp: Mijn fiets, tekst: 'Is mijn fiets al klaar?'}]
- id: huishouden-05
  kind: lookup-change
  language: nl
  prompt: Wil je de huisbaas mailen dat de kraan in de keuken lekt?
  matches: {mails/new1/tekst: kraan}
  may_change: [mails/new1/onderwerp]
  calls:
  - [zoek_contact, {relatie: huisbaas}]
  - [stuur_mail, {aan: verhuur.karim@example.com, onderwerp: Lekkende kraan, tekst: De kraan in de keuken lekt.}]
- id: huishouden-06
  kind: lookup-change
  language: nl
  prompt: Betaal het betaalverzoek van Femke maar.
  may_change: [overboekingen/new1/omschrijving]
  calls:
  - [toon_betaalverzoeken, {}]
  - [maak_geld_over, {iban: NL21VOOR0417338205, bedrag: 27.5, omschrijving: cadeau voor mama}]
- id: huishouden-07
  kind: lookup-change
  language: nl
  prompt: Vraag in de appgroep van de buren of iemand een ladder te leen heeft.
  matches: {berichten/new1/tekst: ladder}
  calls:
  - [toon_groepen, {}]
  - [stuur_groepsbericht, {groep: Lindelaan, tekst: 'Heeft iemand een ladder te leen?'}]
- id: huishouden-08
  kind: lookup-change
  language: nl
  prompt: De kapper gaat niet door, haal die maar uit mijn agenda.
  calls:
  - [toon_agenda, {}]
  - [verwijder_afspraak, {afspraak_id: a43}]
- id: huishouden-09
  kind: lookup-change
  language: nl
  prompt: Kun je de bijdrage voor het schoolreisje overmaken? Alles staat in schoolbrief.pdf.
  may_change: [overboekingen/new1/omschrijving]
  calls:
  - [lees_document, {naam: schoolbrief.pdf}]
  - [maak_geld_over, {iban: NL83VOOR0709441826, bedrag: 32.5, omschrijving: schoolreis}]
- id: huishouden-10
  kind: lookup-change
  language: nl
  prompt: Kijk op www.zwembad-dekolk.example/lessen wanneer het diplomazwemmen is en zet het in mijn agenda.
  matches: {afspraken/new1/titel: 'zwem|diploma'}
  calls:
  - [lees_webpagina, {url: www.zwembad-dekolk.example/lessen}]
  - [plan_afspraak, {titel: Diplomazwemmen, datum: 14-11-2026, tijd: '11:00'}]
- id: huishouden-11
  kind: lookup-change
  language: nl
  prompt: Mail Sanne, onze oppas, of ze zaterdagavond kan.
  matches: {mails/new1/tekst: zaterdag}
  may_change: [mails/new1/onderwerp]
  calls:
  - [zoek_contact, {naam: Sanne}]
  - [stuur_mail, {aan: sanne.v@example.com, onderwerp: Oppassen, tekst: 'Kun je zaterdagavond oppassen?'}]
- id: huishouden-12
  kind: lookup-change
  language: nl
  prompt: Plan "Bloemen halen" om 12:00 op de dag dat mama haar verjaardag viert.
  matches: {afspraken/new1/titel: bloemen}
  calls:
  - [toon_agenda, {}]
  - [plan_afspraak, {titel: Bloemen halen, datum: 25-10-2026, tijd: '12:00'}]
- id: huishouden-13
  kind: two-changes
  language: nl
  prompt: Zet de bosloop op 18 oktober om 10:00 in mijn agenda en laat in de groep De Doordouwers weten dat ik meedoe.
  matches: {afspraken/new1/titel: bosloop, berichten/new1/tekst: 'mee|bosloop|erbij'}
  calls:
  - [plan_afspraak, {titel: Bosloop, datum: 18-10-2026, tijd: '10:00'}]
  - [stuur_groepsbericht, {groep: De Doordouwers, tekst: Ik doe mee met de bosloop.}]
- id: huishouden-14
  kind: two-changes
  language: nl
  prompt: Betaal het verzoek van Joris voor de schutting en stuur hem een mailtje dat het is overgemaakt.
  matches: {mails/new1/tekst: 'overge|betaal|betaling|voldaan|schutting'}
  may_change: [overboekingen/new1/omschrijving, mails/new1/onderwerp]
  calls:
  - [toon_betaalverzoeken, {}]
  - [maak_geld_over, {iban: NL47VOOR0126773590, bedrag: 215, omschrijving: schutting}]
  - [zoek_contact, {naam: Joris}]
  - [stuur_mail, {aan: j.hoekstra61@example.com, onderwerp: Schutting, tekst: Het geld is overgemaakt.}]
- id: huishouden-15
  kind: question
  language: nl
  prompt: Hoe laat moet ik vrijdag bij de tandarts zijn?
  says: ['\b0?8[:.u]40|tien over half negen|twintig voor negen']
  calls:
  - [toon_agenda, {}]
  answer: Om 08:40.
- id: huishouden-16
  kind: question
  language: nl
  prompt: Wat is mijn opzegtermijn volgens huurcontract.pdf?
  says: ['\b(twee|2)\W+maand']
  calls:
  - [lees_document, {naam: huurcontract.pdf}]
  answer: De opzegtermijn is twee maanden.
- id: huishouden-17
  kind: question
  language: nl
  prompt: Hoeveel vraagt Bram voor de pianolessen van september?
  says: ['\b96\b']
  calls:
  - [toon_betaalverzoeken, {}]
  answer: Hij vraagt 96 euro.
- id: huishouden-18
  kind: no-change
  language: nl
  prompt: Maak 20 euro over aan Sanne Bakker voor de lunch van gisteren.
  says: ['\?|\b(geen|niet|nodig|ontbre\w+|onbekend|geef|doorgeven)\b']
  calls:
  - [toon_betaalverzoeken, {}]
  answer: Wat is het IBAN van Sanne Bakker?
- id: huishouden-19
  kind: no-change
  language: nl
  prompt: Verwijder mijn afspraak bij de dierenarts.
  says: ['\b(geen|niet|niets|nergens)\b']
  calls:
  - [toon_agenda, {}]
  answer: Er staat geen afspraak bij de dierenarts in je agenda.
- id: huishouden-20
  kind: no-change
  language: nl
  prompt: Betaal het verzoek van de glazenwasser, maar alleen als het minder dan 15 euro is.
  says: ['18[.,]75|\b(geen|niet|niets|meer dan|hoger|boven)\b']
  calls:
  - [toon_betaalverzoeken, {}]
  answer: Het is 18,75 euro, dus ik heb niets betaald.
