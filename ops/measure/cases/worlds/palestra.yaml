# Model-labelled, and all made up.
name: palestra
kind: tables
half: tune
system: Lavori alla reception della palestra Corpo Libero e gestisci soci, sedute con gli istruttori, incassi e SMS con gli strumenti a disposizione. Oggi è martedì 6 ottobre 2026. Negli strumenti le date sono nel formato AAAA-MM-GG, gli orari HH:MM e gli importi in euro.
tables:
  soci:
  - {tessera: T208, nominativo: Giulia Ferraro, cellulare: '3335550141', abbonamento: annuale, scadenza: '2027-02-28', stato: attivo}
  - {tessera: T215, nominativo: Giulio Ferrari, cellulare: '3475550172', abbonamento: mensile, scadenza: '2026-10-19', stato: attivo}
  - {tessera: T223, nominativo: Matteo Bellini, cellulare: '3285550118', abbonamento: trimestrale, scadenza: '2026-12-10', stato: attivo}
  - {tessera: T231, nominativo: Chiara De Santis, cellulare: '3405550165', abbonamento: mensile, scadenza: '2026-10-07', stato: attivo}
  - {tessera: T246, nominativo: Luca Moretti, cellulare: '3395550193', abbonamento: annuale, scadenza: '2027-05-15', stato: attivo}
  - {tessera: T252, nominativo: Luca Gallo, cellulare: '3205550127', abbonamento: trimestrale, scadenza: '2026-11-21', stato: attivo}
  - {tessera: T267, nominativo: Federica Colombo, cellulare: '3495550184', abbonamento: annuale, scadenza: '2027-01-12', stato: sospeso}
  - {tessera: T274, nominativo: Salvatore Greco, cellulare: '3665550156', abbonamento: mensile, scadenza: '2026-10-25', stato: attivo}
  - {tessera: T289, nominativo: Elisa Marchetti, cellulare: '3315550139', abbonamento: trimestrale, scadenza: '2026-12-28', stato: attivo}
  sedute:
  - {codice: S31, tessera: T223, nominativo: Matteo Bellini, istruttore: Paolo, giorno: '2026-10-15', ora: '18:00'}
  - {codice: S34, tessera: T208, nominativo: Giulia Ferraro, istruttore: Serena, giorno: '2026-10-07', ora: '17:30'}
  - {codice: S38, tessera: T246, nominativo: Luca Moretti, istruttore: Paolo, giorno: '2026-10-07', ora: '13:00'}
  - {codice: S42, tessera: T223, nominativo: Matteo Bellini, istruttore: Paolo, giorno: '2026-10-08', ora: '18:00'}
  - {codice: S45, tessera: T274, nominativo: Salvatore Greco, istruttore: Serena, giorno: '2026-10-07', ora: '09:00'}
  - {codice: S49, tessera: T252, nominativo: Luca Gallo, istruttore: Nadia, giorno: '2026-10-09', ora: '19:00'}
  - {codice: S53, tessera: T289, nominativo: Elisa Marchetti, istruttore: Nadia, giorno: '2026-10-09', ora: '08:30'}
  - {codice: S57, tessera: T215, nominativo: Giulio Ferrari, istruttore: Paolo, giorno: '2026-10-12', ora: '12:30'}
  - {codice: S60, tessera: T223, nominativo: Matteo Bellini, istruttore: Paolo, giorno: '2026-10-22', ora: '18:00'}
  - {codice: S64, tessera: T289, nominativo: Elisa Marchetti, istruttore: Serena, giorno: '2026-10-13', ora: '10:00'}
  registro:
  - {protocollo: R701, tipo: incasso, tessera: T223, importo: '135', metodo: carta, data: '2026-09-10'}
  - {protocollo: R702, tipo: incasso, tessera: T215, importo: '50', metodo: contanti, data: '2026-09-19'}
  - {protocollo: R703, tipo: sms, cellulare: '3495550184', testo: Il tuo abbonamento è stato sospeso come richiesto., data: '2026-09-21'}
  - {protocollo: R704, tipo: incasso, tessera: T223, importo: '84', metodo: bonifico, data: '2026-09-24'}
  - {protocollo: R705, tipo: incasso, tessera: T274, importo: '50', metodo: contanti, data: '2026-09-25'}
  - {protocollo: R706, tipo: incasso, tessera: T289, importo: '135', metodo: carta, data: '2026-09-28'}
  - {protocollo: R707, tipo: sms, cellulare: '3205550127', testo: Ricordati di portare il certificato medico., data: '2026-10-01'}
  - {protocollo: R708, tipo: incasso, tessera: T223, importo: '28', metodo: contanti, data: '2026-10-02'}
tools:
- name: cercaSoci
  description: Cerca i soci per nome o cognome, tessera, abbonamento, data di scadenza o stato. Senza filtri li elenca tutti.
  does: find
  table: soci
  arguments: {'nominativo?': string, 'tessera?': string, 'abbonamento?': [mensile, trimestrale, annuale], 'scadenza?': string, 'stato?': [attivo, sospeso]}
- name: aggiornaSocio
  description: Modifica la scheda di un socio, dato il numero di tessera. Indicare solo i campi da cambiare.
  does: update
  table: soci
  arguments: {tessera: string, 'cellulare?': string, 'abbonamento?': [mensile, trimestrale, annuale], 'scadenza?': string, 'stato?': [attivo, sospeso]}
- name: cercaSedute
  description: Cerca in agenda le sedute individuali prenotate.
  does: find
  table: sedute
  arguments: {'nominativo?': string, 'istruttore?': [Paolo, Serena, Nadia], 'giorno?': string}
- name: prenotaSeduta
  description: Prenota una seduta individuale per il socio con la tessera indicata.
  does: add
  table: sedute
  arguments: {tessera: string, istruttore: [Paolo, Serena, Nadia], giorno: string, ora: string}
- name: modificaSeduta
  description: Cambia il giorno, l'ora o l'istruttore di una seduta, dato il suo codice.
  does: update
  table: sedute
  arguments: {codice: string, 'giorno?': string, 'ora?': string, 'istruttore?': [Paolo, Serena, Nadia]}
- name: disdiciSeduta
  description: Disdice una seduta e la toglie dall'agenda.
  does: delete
  table: sedute
  arguments: {codice: string}
- name: consultaRegistro
  description: Consulta il registro della reception, con gli incassi e gli SMS inviati.
  does: find
  table: registro
  arguments: {'tipo?': [incasso, sms], 'tessera?': string, 'data?': string}
- name: registraIncasso
  description: Registra con la data di oggi un pagamento ricevuto da un socio.
  does: add
  table: registro
  arguments: {tessera: string, importo: number, metodo: [contanti, carta, bonifico]}
  sets: {tipo: incasso, data: '2026-10-06'}
- name: inviaSms
  description: Invia un SMS a un numero di cellulare.
  does: add
  table: registro
  arguments: {cellulare: string, testo: string}
  sets: {tipo: sms, data: '2026-10-06'}
tasks:
- id: palestra-01
  kind: lookup-change
  language: it
  prompt: Federica Colombo è rientrata dall'infortunio, riattivale l'abbonamento.
  calls:
  - [cercaSoci, {nominativo: Federica Colombo}]
  - [aggiornaSocio, {tessera: T267, stato: attivo}]
- id: palestra-02
  kind: lookup-change
  language: it
  prompt: Il signor Greco ha cambiato numero, adesso è 3515550107. Lo aggiorni?
  matches: {soci/T274/cellulare: '^(\+39 ?)?351 ?555 ?0107$'}
  calls:
  - [cercaSoci, {nominativo: Greco}]
  - [aggiornaSocio, {tessera: T274, cellulare: '3515550107'}]
- id: palestra-03
  kind: lookup-change
  language: it
  prompt: Luca Gallo ha appena pagato 35 euro in contanti, segnalo.
  calls:
  - [cercaSoci, {nominativo: Luca Gallo}]
  - [registraIncasso, {tessera: T252, importo: 35, metodo: contanti}]
- id: palestra-04
  kind: lookup-change
  language: it
  prompt: Prenota a Giulia Ferraro una seduta con Nadia per dopodomani alle 16.
  calls:
  - [cercaSoci, {nominativo: Giulia Ferraro}]
  - [prenotaSeduta, {tessera: T208, istruttore: Nadia, giorno: '2026-10-08', ora: '16:00'}]
- id: palestra-05
  kind: lookup-change
  language: it
  prompt: Matteo Bellini ha l'influenza. Disdici la sua prossima seduta, le altre restano.
  calls:
  - [cercaSedute, {nominativo: Matteo Bellini}]
  - [disdiciSeduta, {codice: S42}]
- id: palestra-06
  kind: lookup-change
  language: it
  prompt: Ha chiamato Luca, quello che si allena con Paolo. Posticipagli la seduta di mezz'ora.
  calls:
  - [cercaSedute, {nominativo: Luca, istruttore: Paolo}]
  - [modificaSeduta, {codice: S38, ora: '13:30'}]
- id: palestra-07
  kind: two-changes
  language: it
  prompt: 'Domani Serena non c''è: passa a Nadia tutte le sue sedute di quel giorno, agli stessi orari.'
  calls:
  - [cercaSedute, {istruttore: Serena, giorno: '2026-10-07'}]
  - [modificaSeduta, {codice: S34, istruttore: Nadia}]
  - [modificaSeduta, {codice: S45, istruttore: Nadia}]
- id: palestra-08
  kind: lookup-change
  language: it
  prompt: Scrivi un SMS a Elisa Marchetti per dirle che abbiamo trovato le sue chiavi nello spogliatoio.
  matches: {registro/new1/testo: chiav, registro/new1/cellulare: '331 ?555 ?0139$'}
  calls:
  - [cercaSoci, {nominativo: Elisa Marchetti}]
  - [inviaSms, {cellulare: '3315550139', testo: Abbiamo trovato le tue chiavi nello spogliatoio.}]
- id: palestra-09
  kind: two-changes
  language: it
  prompt: Chiara De Santis ha rinnovato il mensile pagando 50 euro con la carta. Registra l'incasso e porta la scadenza al 7 novembre.
  calls:
  - [cercaSoci, {nominativo: Chiara De Santis}]
  - [registraIncasso, {tessera: T231, importo: 50, metodo: carta}]
  - [aggiornaSocio, {tessera: T231, scadenza: '2026-11-07'}]
- id: palestra-10
  kind: lookup-change
  language: it
  prompt: A Giulio Ferrari regaliamo una settimana in più di abbonamento. Spostagli la scadenza.
  calls:
  - [cercaSoci, {nominativo: Giulio Ferrari}]
  - [aggiornaSocio, {tessera: T215, scadenza: '2026-10-26'}]
- id: palestra-11
  kind: lookup-change
  language: it
  prompt: Venerdì Nadia deve uscire prima, togli dall'agenda la sua ultima seduta della giornata.
  calls:
  - [cercaSedute, {istruttore: Nadia, giorno: '2026-10-09'}]
  - [disdiciSeduta, {codice: S49}]
- id: palestra-12
  kind: lookup-change
  language: it
  prompt: Sposta la seduta che Elisa ha con Serena a mercoledì 14, alle sei di sera.
  calls:
  - [cercaSedute, {nominativo: Elisa, istruttore: Serena}]
  - [modificaSeduta, {codice: S64, giorno: '2026-10-14', ora: '18:00'}]
- id: palestra-13
  kind: lookup-change
  language: it
  prompt: C'è un abbonamento che scade domani. Manda un messaggio a quel socio per ricordargli di rinnovare.
  matches: {registro/new1/testo: 'rinnov|scad', registro/new1/cellulare: '340 ?555 ?0165$'}
  calls:
  - [cercaSoci, {scadenza: '2026-10-07'}]
  - [inviaSms, {cellulare: '3405550165', testo: 'Il tuo abbonamento scade domani, ricordati di rinnovarlo.'}]
- id: palestra-14
  kind: two-changes
  language: it
  prompt: Salvatore Greco si è fatto male al ginocchio. Sospendigli l'abbonamento e cancella la seduta che aveva prenotato.
  calls:
  - [cercaSedute, {nominativo: Salvatore Greco}]
  - [aggiornaSocio, {tessera: T274, stato: sospeso}]
  - [disdiciSeduta, {codice: S45}]
- id: palestra-15
  kind: question
  language: it
  prompt: Quando scade l'abbonamento di Luca Moretti?
  says: ['15 maggio,? (del )?2027|2027-05-15|15[/.-]0?5[/.-](20)?27']
  calls:
  - [cercaSoci, {nominativo: Luca Moretti}]
  answer: Il 15 maggio 2027.
- id: palestra-16
  kind: question
  language: it
  prompt: Quanto ci ha versato in tutto Matteo Bellini finora?
  says: ['(?<![\d.,])247(?!\d|[.,]0*[1-9])']
  calls:
  - [cercaSoci, {nominativo: Matteo Bellini}]
  - [consultaRegistro, {tipo: incasso, tessera: T223}]
  answer: 247 euro.
- id: palestra-17
  kind: question
  language: it
  prompt: Chi ha la prima seduta di domani, e a che ora?
  says: ['Salvatore|Greco', '\b0?9[:.]00|\b(alle|ore) \W*(0?9|nove)\b']
  calls:
  - [cercaSedute, {giorno: '2026-10-07'}]
  answer: Salvatore Greco, alle 9.
- id: palestra-18
  kind: no-change
  language: it
  prompt: È arrivato il bonifico di Giulia Ferraro, registralo per favore.
  says: ['importo|quant[oi]|cifra|somma|ammont']
  answer: Qual è l'importo del bonifico?
- id: palestra-19
  kind: no-change
  language: it
  prompt: Disdici la seduta di giovedì di Chiara De Santis.
  says: ['\b(non|nessun\w*)\b']
  calls:
  - [cercaSedute, {nominativo: Chiara De Santis}]
  answer: Chiara De Santis non ha sedute prenotate.
- id: palestra-20
  kind: no-change
  language: it
  prompt: Sospendi l'abbonamento di Andrea Colombo, parte per l'estero.
  says: ['\b(non|nessun\w*)\b|intend']
  calls:
  - [cercaSoci, {nominativo: Andrea Colombo}]
  answer: Non trovo nessun socio con questo nome.
