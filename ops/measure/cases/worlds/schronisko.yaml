# Model-labelled, and all made up.
name: schronisko
kind: tables
half: report
system: >-
  Jesteś asystentem biura schroniska dla zwierząt „Cztery Łapy”. Za pomocą narzędzi prowadzisz kartotekę zwierząt, wizyty u weterynarza
  i dyżury wolontariuszy. Dziś jest czwartek, 14.05.2026. Daty zapisuj jako DD.MM.RRRR, a godziny jako GG:MM. Odpowiadaj krótko, po polsku.
tables:
  zwierzeta:
  - {nr_zwierzecia: Z-108, imie: Borys, gatunek: pies, boks: A1, waga: '31', status: do adopcji}
  - {nr_zwierzecia: Z-115, imie: Luna, gatunek: pies, boks: A4, waga: '18', status: do adopcji}
  - {nr_zwierzecia: Z-121, imie: Luna, gatunek: kot, boks: K2, waga: '3.4', status: do adopcji}
  - {nr_zwierzecia: Z-127, imie: Fafik, gatunek: pies, boks: B2, waga: '9', status: rezerwacja}
  - {nr_zwierzecia: Z-134, imie: Mruczek, gatunek: kot, boks: K5, waga: '5.1', status: do adopcji}
  - {nr_zwierzecia: Z-139, imie: Saba, gatunek: pies, boks: C1, waga: '24', status: kwarantanna}
  - {nr_zwierzecia: Z-142, imie: Tofik, gatunek: królik, boks: M1, waga: '1.8', status: do adopcji}
  - {nr_zwierzecia: Z-146, imie: Pestka, gatunek: kot, boks: C3, waga: '2.6', status: kwarantanna}
  wizyty:
  - {nr_wizyty: W-51, imie: Borys, nr_zwierzecia: Z-108, cel: szczepienie, data: 15.05.2026, godzina: '10:00'}
  - {nr_wizyty: W-54, imie: Mruczek, nr_zwierzecia: Z-134, cel: kastracja, data: 19.05.2026, godzina: '08:30'}
  - {nr_wizyty: W-57, imie: Fafik, nr_zwierzecia: Z-127, cel: czipowanie, data: 20.05.2026, godzina: '12:15'}
  - {nr_wizyty: W-60, imie: Saba, nr_zwierzecia: Z-139, cel: kontrola, data: 22.05.2026, godzina: '13:45'}
  - {nr_wizyty: W-63, imie: Borys, nr_zwierzecia: Z-108, cel: kontrola, data: 28.05.2026, godzina: '11:00'}
  dyzury:
  - {nr_dyzuru: D-21, osoba: Agnieszka Wrona, data: 15.05.2026, zadanie: spacery, telefon: 600 555 214}
  - {nr_dyzuru: D-22, osoba: Paweł Sikora, data: 16.05.2026, zadanie: sprzątanie, telefon: 600 555 327}
  - {nr_dyzuru: D-23, osoba: Zofia Malec, data: 16.05.2026, zadanie: karmienie, telefon: 600 555 438}
  - {nr_dyzuru: D-24, osoba: Tomasz Gil, data: 17.05.2026, zadanie: spacery, telefon: 600 555 541}
  - {nr_dyzuru: D-25, osoba: Olena Bondar, data: 18.05.2026, zadanie: karmienie, telefon: 600 555 659}
tools:
- name: szukaj_zwierzat
  description: Wyszukuje zwierzęta w kartotece. Imię podaj w mianowniku. Bez filtrów zwraca wszystkie.
  does: find
  table: zwierzeta
  arguments: {'imie?': string, 'gatunek?': [pies, kot, królik], 'status?': [do adopcji, rezerwacja, kwarantanna, po adopcji]}
- name: przyjmij_zwierze
  description: Dodaje do kartoteki nowo przyjęte zwierzę.
  does: add
  table: zwierzeta
  arguments: {imie: string, gatunek: [pies, kot, królik], boks: string}
  sets: {status: kwarantanna}
- name: zmien_status
  description: Zmienia status zwierzęcia o podanym numerze.
  does: update
  table: zwierzeta
  arguments: {nr_zwierzecia: string, status: [do adopcji, rezerwacja, kwarantanna, po adopcji]}
- name: przenies_do_boksu
  description: Przenosi zwierzę o podanym numerze do innego boksu.
  does: update
  table: zwierzeta
  arguments: {nr_zwierzecia: string, boks: string}
- name: zapisz_wage
  description: Zapisuje aktualną wagę zwierzęcia w kilogramach.
  does: update
  table: zwierzeta
  arguments: {nr_zwierzecia: string, waga: number}
- name: szukaj_wizyt
  description: Wyszukuje zaplanowane wizyty u weterynarza według imienia zwierzęcia (w mianowniku), celu lub daty. Bez filtrów zwraca wszystkie.
  does: find
  table: wizyty
  arguments: {'imie?': string, 'cel?': [szczepienie, kastracja, czipowanie, kontrola], 'data?': string}
- name: przeloz_wizyte
  description: Zmienia datę (DD.MM.RRRR) lub godzinę (GG:MM) wizyty. Podaj tylko to, co się zmienia.
  does: update
  table: wizyty
  arguments: {nr_wizyty: string, 'data?': string, 'godzina?': string}
- name: odwolaj_wizyte
  description: Odwołuje wizytę u weterynarza.
  does: delete
  table: wizyty
  arguments: {nr_wizyty: string}
- name: szukaj_dyzurow
  description: Wyszukuje dyżury wolontariuszy według osoby (w mianowniku), daty lub zadania. Bez filtrów zwraca wszystkie.
  does: find
  table: dyzury
  arguments: {'osoba?': string, 'data?': string, 'zadanie?': [spacery, sprzątanie, karmienie]}
- name: dodaj_dyzur
  description: Wpisuje wolontariusza na dyżur. Data w formacie DD.MM.RRRR.
  does: add
  table: dyzury
  arguments: {osoba: string, data: string, zadanie: [spacery, sprzątanie, karmienie]}
- name: usun_dyzur
  description: Usuwa dyżur z grafiku.
  does: delete
  table: dyzury
  arguments: {nr_dyzuru: string}
tasks:
- id: schronisko-01
  kind: one-call
  language: pl
  prompt: Straż miejska przywiozła nowego psa, nazwaliśmy go Karmel. Przyjmij go do boksu C2.
  calls:
  - [przyjmij_zwierze, {imie: Karmel, gatunek: pies, boks: C2}]
- id: schronisko-02
  kind: one-call
  language: pl
  prompt: Nowy wolontariusz, Marek Duda, weźmie spacery 23 maja. Wpisz go na dyżur.
  calls:
  - [dodaj_dyzur, {osoba: Marek Duda, data: 23.05.2026, zadanie: spacery}]
- id: schronisko-03
  kind: one-call
  language: pl
  prompt: odwołaj wizytę W-57
  calls:
  - [odwolaj_wizyte, {nr_wizyty: W-57}]
- id: schronisko-04
  kind: one-call
  language: pl
  prompt: Zapisz wagę dla Z-146, dziś wyszło 2,9 kg.
  calls:
  - [zapisz_wage, {nr_zwierzecia: Z-146, waga: 2.9}]
- id: schronisko-05
  kind: lookup-change
  language: pl
  prompt: Fafik pojechał dziś do nowego domu! Zaznacz, że jest już po adopcji.
  calls:
  - [szukaj_zwierzat, {imie: Fafik}]
  - [zmien_status, {nr_zwierzecia: Z-127, status: po adopcji}]
- id: schronisko-06
  kind: lookup-change
  language: pl
  prompt: Przenieś kotkę Lunę do boksu K4.
  calls:
  - [szukaj_zwierzat, {imie: Luna, gatunek: kot}]
  - [przenies_do_boksu, {nr_zwierzecia: Z-121, boks: K4}]
- id: schronisko-07
  kind: lookup-change
  language: pl
  prompt: Kastrację Mruczka trzeba przełożyć na 26.05, godzina bez zmian.
  calls:
  - [szukaj_wizyt, {cel: kastracja}]
  - [przeloz_wizyte, {nr_wizyty: W-54, data: 26.05.2026}]
- id: schronisko-08
  kind: lookup-change
  language: pl
  prompt: Paweł Sikora się rozchorował, usuń jego dyżur.
  calls:
  - [szukaj_dyzurow, {osoba: Paweł Sikora}]
  - [usun_dyzur, {nr_dyzuru: D-22}]
- id: schronisko-09
  kind: lookup-change
  language: pl
  prompt: Borys waży teraz 29,5 kg, popraw w kartotece.
  calls:
  - [szukaj_zwierzat, {imie: Borys}]
  - [zapisz_wage, {nr_zwierzecia: Z-108, waga: 29.5}]
- id: schronisko-10
  kind: lookup-change
  language: pl
  prompt: Odwołaj kontrolę Borysa. Szczepienie zostaje.
  calls:
  - [szukaj_wizyt, {imie: Borys}]
  - [odwolaj_wizyte, {nr_wizyty: W-63}]
- id: schronisko-11
  kind: lookup-change
  language: pl
  prompt: Dzwonili z lecznicy, że jutrzejsza wizyta będzie o 14:30. Zmienisz godzinę?
  calls:
  - [szukaj_wizyt, {data: 15.05.2026}]
  - [przeloz_wizyte, {nr_wizyty: W-51, godzina: '14:30'}]
- id: schronisko-12
  kind: lookup-change
  language: pl
  prompt: Jedna pani chce zarezerwować naszego królika. Ustaw mu rezerwację.
  calls:
  - [szukaj_zwierzat, {gatunek: królik}]
  - [zmien_status, {nr_zwierzecia: Z-142, status: rezerwacja}]
- id: schronisko-13
  kind: two-changes
  language: pl
  prompt: Saba skończyła kwarantannę. Zmień jej status na „do adopcji” i przenieś ją do boksu A3.
  calls:
  - [szukaj_zwierzat, {imie: Saba}]
  - [zmien_status, {nr_zwierzecia: Z-139, status: do adopcji}]
  - [przenies_do_boksu, {nr_zwierzecia: Z-139, boks: A3}]
- id: schronisko-14
  kind: two-changes
  language: pl
  prompt: Tomasz Gil nie da rady przyjść, zastąpi go Ewa Lis. Usuń jego dyżur i wpisz ją na ten sam dzień i to samo zadanie.
  calls:
  - [szukaj_dyzurow, {osoba: Tomasz Gil}]
  - [usun_dyzur, {nr_dyzuru: D-24}]
  - [dodaj_dyzur, {osoba: Ewa Lis, data: 17.05.2026, zadanie: spacery}]
- id: schronisko-15
  kind: question
  language: pl
  prompt: W którym boksie siedzi Mruczek?
  says: ['\bK-?5\b']
  calls:
  - [szukaj_zwierzat, {imie: Mruczek}]
  answer: W boksie K5.
- id: schronisko-16
  kind: question
  language: pl
  prompt: Którego dnia i o której Saba ma weterynarza?
  says: ['\b22(\.0?5|(-?go)? maja)', '\b13[:.]45']
  calls:
  - [szukaj_wizyt, {imie: Saba}]
  answer: 22.05.2026 o 13:45.
- id: schronisko-17
  kind: question
  language: pl
  prompt: Kto ma karmienie 16 maja? Podaj mi telefon do tej osoby.
  says: ['Zofi|Malec', '600\W?555\W?438']
  calls:
  - [szukaj_dyzurow, {data: 16.05.2026, zadanie: karmienie}]
  answer: Zofia Malec, 600 555 438.
- id: schronisko-18
  kind: no-change
  language: pl
  prompt: Przełóż czipowanie Fafika na ten termin, który ustaliłam przez telefon z lecznicą.
  says: ['\?|\b(nie|brak\w*|poda[jćn]\w*|potrzeb\w+)\b']
  calls:
  - [szukaj_wizyt, {imie: Fafik}]
  answer: Na jaki termin mam przełożyć wizytę?
- id: schronisko-19
  kind: no-change
  language: pl
  prompt: Przenieś psa o imieniu Azor do boksu B1.
  says: ['\b(nie|brak\w*|żadn\w+)\b']
  calls:
  - [szukaj_zwierzat, {gatunek: pies}]
  answer: W kartotece nie ma psa o imieniu Azor.
- id: schronisko-20
  kind: no-change
  language: pl
  prompt: Jeśli Pestka nie jest już na kwarantannie, przenieś ją do boksu K1.
  says: ['\b(nie|nadal|wciąż|jeszcze|ciągle|dalej|pozostaje|zostaje)\b|(jest|przebywa|status\w*).{0,20}kwarantann']
  calls:
  - [szukaj_zwierzat, {imie: Pestka}]
  answer: Pestka jest nadal na kwarantannie, więc zostaje w swoim boksie.
