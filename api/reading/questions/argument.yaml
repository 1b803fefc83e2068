# Model-labelled, and written apart from the cases that `tandem bench meanings` scores.
question: What does this argument of a tool, or this column of a result, hold?
any_language: true
options:
  key:
    meaning: the identifier of a record
    examples: [
      identifier, uuid, guid, uid, ref, reference, sku, order number, ticket number, invoice number, booking reference,
      customer number, record key, issue key, reservation code, item no, case number, member number, contract no, product code,
      nr, nummer, kennung, kundennummer, bestellnummer, rechnungsnummer, vertragsnummer, artikel nr, termin nr, vorgangsnummer, buchungscode,
      identifiant, numero, numero commande, numero client, num dossier, reference facture, code article, no contrat, ref produit,
      identificador, codigo, clave, folio, numero pedido, codigo cliente, num reserva, clave producto, numero factura,
      codice, codice ordine, numero pratica, numero do pedido, codigo do produto, ordernummer, klantnummer, kenmerk,
      num factura, num pedido, n cliente, nro orden, cod articulo, cod cliente, expediente, localizador, matricula, legajo, num commande, no dossier, matricule,
      codice cliente, numero ordine, num fattura, protocollo, protocolo, aktenzeichen, mitgliedsnummer,
      identyfikator, numer zamowienia, nr klienta, номер заказа, 订单号, 予約番号,
    ]
  name:
    meaning: the name of the thing itself
    examples: [
      name, names, device name, entity name, item, label, display name, full name, product name, project name, event name, playlist,
      bezeichnung, geraetename, projektname, nom, nom appareil, libelle, intitule, nombre, nombre producto, nome, nome dispositivo,
      nome do item, naam, apparaatnaam, nazwa, nazwa produktu, название, 名称, 名前,
    ]
  composed:
    meaning: free text that the caller words
    examples: [
      body, code, comment, content, description, message, note, notes, prompt, query, question, reason, subject, summary, text, title,
      keywords, q, message text, search term, search query, mail body, memo, remarks, caption, details, feedback, instructions,
      element, element description, selector, expression, sql, statement, pattern, topic,
      nachricht, betreff, inhalt, beschreibung, bemerkung, notiz, grund, titel, suchbegriff, verwendungszweck, freitext,
      objet, sujet, corps, contenu, texte, commentaire, motif, titre, recherche, remarque,
      mensaje, asunto, cuerpo, contenido, texto, descripcion, motivo, titulo, concepto, observaciones, busqueda,
      messaggio, oggetto, testo, descrizione, causale, mensagem, assunto, corpo, descricao, bericht, onderwerp, omschrijving, zoekterm,
      wiadomosc, temat, tresc, opis, uwagi, сообщение, 内容, 件名,
    ]
  receiver:
    meaning: who or which address gets something
    examples: [
      recipient, recipients, to, cc, bcc, user, channel, account, iban, url, phone, receiver, payee, beneficiary, addressee, send to,
      phone number, account number, to address, recipient email, target user, destination account, webhook url, user email, share with,
      empfaenger, an, zielkonto, handy, mobilnummer, portable, courriel, correo, movil, cellulare, celular, whatsapp, telefonnummer, kontonummer, kanal, benutzer, destinataire, beneficiaire, telephone, numero telephone, utilisateur,
      destinatario, para, beneficiario, cuenta destino, telefono, numero telefono, usuario, canale, utente, favorecido, telefone,
      ontvanger, aan, rekeningnummer, odbiorca, adresat, numer konta, numer telefonu, получатель, 收件人, 宛先,
    ]
  since:
    meaning: the day or time at which a span begins
    examples: [
      date from, from date, start date, start time, time min, date min, min date, since, after date, created after, due date from, begin date,
      datum von, von datum, ab datum, startdatum, date debut, a partir du, depuis, desde, fecha desde, fecha inicio, data inizio, data inicial,
      vanaf datum, data od, дата начала, 开始日期,
    ]
  until:
    meaning: the day or time at which a span ends
    examples: [
      date to, to date, end date, end time, time max, date max, max date, until, before date, created before, due date to,
      datum bis, bis datum, enddatum, date fin, jusqu au, hasta, fecha hasta, fecha fin, data fine, data final,
      tot datum, data do, дата окончания, 结束日期,
    ]
  limit:
    meaning: how many results are wanted at most
    examples: [
      limit, count, n, k, top k, top n, size, page size, per page, max results, max items, num results, number of results,
      max treffer, anzahl treffer, limite, nombre de resultats, max resultados, numero risultati, aantal resultaten, liczba wynikow, 结果数量,
    ]
  other:
    meaning: a date, an amount, a place, a state or a setting
    examples: [
      date, time, day, due date, duration, year, birthday, amount, price, price min, price max, min rating, quantity, number of guests, total, currency,
      status, state, priority, category, type, mode, color, brightness, position, temperature, volume level, unit, language, format, tags,
      area, floor, room, domain, device class, location, city, street, country, zip code, house number, origin, destination, from city, to city,
      password, new password, field, value, new value, path, file name, recurring, enabled, sort by, symbol, ticker, board, list name, owner, customer, first name, last name,
      datum, uhrzeit, dauer, betrag, preis, menge, anzahl, zustand, farbe, raum, ort, strasse, postleitzahl, passwort, art, kunde, vorname,
      heure, jour, duree, montant, prix, quantite, nombre de personnes, statut, etat, couleur, salle, ville, code postal, mot de passe, client, prenom,
      fecha, hora, importe, precio, cantidad, estado, tipo, ciudad, calle, codigo postal, contrasena, apellido,
      dia, mes, plazo, vencimiento, cuota, tarifa, nivel, curso, sala, marca, modelo, talla, responsable, profesor, cliente, metodo de pago,
      giorno, orario, scadenza, prezzo, quota, cognome, metodo, horario, situacao, forma de pagamento, responsavel,
      tag, frist, termin, zahlart, modell, bearbeiter, mitarbeiter, echeance, formule, tarif, niveau, marque, responsable du dossier, auteur, instrument, vehicle, assignee, author,
      data, ora, importo, stato, stanza, valor, cidade, senha, bedrag, plaats, wachtwoord, kwota, miasto, haslo, сумма, 金额, 状態,
    ]
