# Étiqueté par un modèle (model-labelled) ; tout est inventé.
name: bibliotheque
kind: tables
half: tune
system: >-
  Tu assistes le personnel d'accueil de la bibliothèque municipale de Saint-Aubin. Tu gères les adhérents, les emprunts
  et les réservations de salles à l'aide des outils. Nous sommes le mardi 13 octobre 2026. Les dates s'écrivent
  AAAA-MM-JJ, les heures HH:MM, et les montants sont en euros.
tables:
  adherents:
  - {numero_carte: C2041, nom: Camille Moreau, courriel: cmoreau@example.org, telephone: 06 39 98 12 40, formule: adulte}
  - {numero_carte: C2057, nom: Camille Morel, courriel: camille.m74@example.com, telephone: 06 39 98 55 17, formule: étudiant}
  - {numero_carte: C2063, nom: Julien Lefèvre, courriel: jlefevre@example.net, telephone: 06 39 98 73 02, formule: adulte}
  - {numero_carte: C2078, nom: Juliette Lefèvre, courriel: juju.lef@example.net, telephone: 06 39 98 73 66, formule: jeune}
  - {numero_carte: C2084, nom: Karim Benali, courriel: kbenali@example.com, telephone: 06 39 98 28 91, formule: adulte}
  - {numero_carte: C2096, nom: Odette Garnier, courriel: odette.g@example.org, telephone: 02 61 91 44 08, formule: senior}
  - {numero_carte: C2102, nom: Thomas Nguyen, courriel: tom.ng@example.com, telephone: 06 39 98 60 35, formule: étudiant}
  - {numero_carte: C2119, nom: Fatou Diallo, courriel: fdiallo@example.org, telephone: 06 39 98 07 84, formule: adulte}
  - {numero_carte: C2125, nom: Bernard Roussel, courriel: broussel52@example.net, telephone: 02 61 91 39 76, formule: senior}
  emprunts:
  - {numero_pret: P701, emprunteur: Karim Benali, titre: Dune, date_emprunt: '2026-09-15', date_echeance: '2026-10-06', statut: en cours}
  - {numero_pret: P706, emprunteur: Odette Garnier, titre: Madame Bovary, date_emprunt: '2026-09-29', date_echeance: '2026-10-20', statut: en cours}
  - {numero_pret: P712, emprunteur: Camille Moreau, titre: La Peste, date_emprunt: '2026-09-24', date_echeance: '2026-10-15', statut: en cours}
  - {numero_pret: P718, emprunteur: Camille Morel, titre: La Peste, date_emprunt: '2026-10-01', date_echeance: '2026-10-22', statut: en cours}
  - {numero_pret: P723, emprunteur: Juliette Lefèvre, titre: Le Petit Nicolas, date_emprunt: '2026-09-26', date_echeance: '2026-10-17', statut: en cours}
  - {numero_pret: P729, emprunteur: Juliette Lefèvre, titre: Astérix en Corse, date_emprunt: '2026-09-26', date_echeance: '2026-10-17', statut: en cours}
  - {numero_pret: P734, emprunteur: Julien Lefèvre, titre: Germinal, date_emprunt: '2026-10-03', date_echeance: '2026-10-24', statut: en cours}
  - {numero_pret: P740, emprunteur: Odette Garnier, titre: Bonjour tristesse, date_emprunt: '2026-10-09', date_echeance: '2026-10-30', statut: en cours}
  - {numero_pret: P745, emprunteur: Thomas Nguyen, titre: Germinal, date_emprunt: '2026-09-02', date_echeance: '2026-09-23', statut: rendu}
  - {numero_pret: P751, emprunteur: Bernard Roussel, titre: Vol de nuit, date_emprunt: '2026-10-02', date_echeance: '2026-10-23', statut: en cours}
  - {numero_pret: P758, emprunteur: Odette Garnier, titre: Le Grand Meaulnes, date_emprunt: '2026-09-25', date_echeance: '2026-10-16', statut: en cours}
  reservations:
  - {reference: R310, numero_carte: C2119, titulaire: Fatou Diallo, salle: auditorium, date: '2026-10-27', heure: '18:00', acompte: '40'}
  - {reference: R314, numero_carte: C2102, titulaire: Thomas Nguyen, salle: salle de travail, date: '2026-10-14', heure: '10:00', acompte: '5'}
  - {reference: R319, numero_carte: C2119, titulaire: Fatou Diallo, salle: atelier, date: '2026-10-16', heure: '14:00', acompte: '15'}
  - {reference: R323, numero_carte: C2125, titulaire: Bernard Roussel, salle: auditorium, date: '2026-10-17', heure: '10:30', acompte: '40'}
  - {reference: R328, numero_carte: C2057, titulaire: Camille Morel, salle: salle de travail, date: '2026-10-17', heure: '14:00', acompte: '5'}
  - {reference: R332, numero_carte: C2084, titulaire: Karim Benali, salle: auditorium, date: '2026-10-17', heure: '16:00', acompte: '35'}
  - {reference: R337, numero_carte: C2102, titulaire: Thomas Nguyen, salle: salle de travail, date: '2026-10-21', heure: '09:30', acompte: '5'}
  - {reference: R341, numero_carte: C2119, titulaire: Fatou Diallo, salle: atelier, date: '2026-10-23', heure: '14:00', acompte: '18'}
  # Boîte d'envoi : ne sert qu'à recevoir les lignes de envoyer_courriel.
  courriels:
  - {numero_envoi: E1, destinataire: tom.ng@example.com, objet: Bienvenue, texte: Votre carte vous attend à l'accueil.}
tools:
- name: rechercher_adherents
  description: Recherche des adhérents par nom ou par formule d'abonnement. Renvoie leur numéro de carte et leurs coordonnées.
  does: find
  table: adherents
  arguments: {'nom?': string, 'formule?': [jeune, étudiant, adulte, senior]}
- name: modifier_adherent
  description: Met à jour les coordonnées ou la formule d'abonnement d'un adhérent.
  does: update
  table: adherents
  arguments: {numero_carte: string, 'courriel?': string, 'telephone?': string, 'formule?': [jeune, étudiant, adulte, senior]}
- name: rechercher_emprunts
  description: Liste les emprunts, avec des filtres facultatifs sur le nom de l'emprunteur, le titre et le statut.
  does: find
  table: emprunts
  arguments: {'emprunteur?': string, 'titre?': string, 'statut?': [en cours, rendu]}
- name: prolonger_emprunt
  description: Fixe une nouvelle date d'échéance pour un emprunt.
  does: update
  table: emprunts
  arguments: {numero_pret: string, date_echeance: string}
- name: enregistrer_retour
  description: Enregistre le retour d'un document emprunté.
  does: update
  table: emprunts
  arguments: {numero_pret: string}
  sets: {statut: rendu}
- name: lister_reservations
  description: Liste les réservations de salles à venir. On peut filtrer par nom du titulaire, par salle ou par date.
  does: find
  table: reservations
  arguments: {'titulaire?': string, 'salle?': [auditorium, atelier, salle de travail], 'date?': string}
- name: reserver_salle
  description: Réserve une salle pour un adhérent et encaisse l'acompte indiqué, en euros.
  does: add
  table: reservations
  arguments: {numero_carte: string, salle: [auditorium, atelier, salle de travail], date: string, heure: string, acompte: number}
- name: deplacer_reservation
  description: Change la date, l'heure ou la salle d'une réservation.
  does: update
  table: reservations
  arguments: {reference: string, 'date?': string, 'heure?': string, 'salle?': [auditorium, atelier, salle de travail]}
- name: annuler_reservation
  description: Annule une réservation de salle.
  does: delete
  table: reservations
  arguments: {reference: string}
- name: envoyer_courriel
  description: Envoie un courriel de la part de la bibliothèque. Le destinataire est une adresse électronique.
  does: add
  table: courriels
  arguments: {destinataire: string, objet: string, texte: string}
tasks:
- id: bibliotheque-01
  kind: lookup-change
  language: fr
  prompt: Karim Benali vient de rapporter Dune, tu peux enregistrer le retour ?
  calls:
  - [rechercher_emprunts, {emprunteur: Karim Benali, titre: Dune}]
  - [enregistrer_retour, {numero_pret: P701}]
- id: bibliotheque-02
  kind: lookup-change
  language: fr
  prompt: Mme Garnier a changé de numéro, c'est maintenant le 06 39 98 41 23. Mets sa fiche à jour.
  matches: {adherents/C2096/telephone: '^(0|\+33 ?)6\W?39\W?98\W?41\W?23$'}
  calls:
  - [rechercher_adherents, {nom: Garnier}]
  - [modifier_adherent, {numero_carte: C2096, telephone: 06 39 98 41 23}]
- id: bibliotheque-03
  kind: lookup-change
  language: fr
  prompt: Prolonge La Peste jusqu'au 5 novembre pour Camille Morel.
  calls:
  - [rechercher_emprunts, {titre: La Peste}]
  - [prolonger_emprunt, {numero_pret: P718, date_echeance: '2026-11-05'}]
- id: bibliotheque-04
  kind: lookup-change
  language: fr
  prompt: M. Roussel n'a pas fini Vol de nuit. Repousse l'échéance d'une semaine.
  calls:
  - [rechercher_emprunts, {titre: Vol de nuit}]
  - [prolonger_emprunt, {numero_pret: P751, date_echeance: '2026-10-30'}]
- id: bibliotheque-05
  kind: two-changes
  language: fr
  prompt: Juliette Lefèvre a rendu tous ses livres ce matin, note-le s'il te plaît.
  calls:
  - [rechercher_emprunts, {emprunteur: Juliette Lefèvre}]
  - [enregistrer_retour, {numero_pret: P723}]
  - [enregistrer_retour, {numero_pret: P729}]
- id: bibliotheque-06
  kind: lookup-change
  language: fr
  prompt: Annule la prochaine réservation de Fatou Diallo, elle garde les autres.
  calls:
  - [lister_reservations, {titulaire: Fatou Diallo}]
  - [annuler_reservation, {reference: R319}]
- id: bibliotheque-07
  kind: lookup-change
  language: fr
  prompt: Thomas Nguyen voudrait décaler sa réservation de demain à 15 h 30.
  calls:
  - [lister_reservations, {titulaire: Thomas Nguyen, date: '2026-10-14'}]
  - [deplacer_reservation, {reference: R314, heure: '15:30'}]
- id: bibliotheque-08
  kind: lookup-change
  language: fr
  prompt: Réserve l'atelier pour Julien Lefèvre après-demain à 17 h. Il verse 12,50 € d'acompte.
  calls:
  - [rechercher_adherents, {nom: Julien Lefèvre}]
  - [reserver_salle, {numero_carte: C2063, salle: atelier, date: '2026-10-15', heure: '17:00', acompte: 12.5}]
- id: bibliotheque-09
  kind: two-changes
  language: fr
  prompt: L'auditorium sera fermé ce samedi à cause d'une fuite. Annule toutes les réservations de cette salle ce jour-là.
  calls:
  - [lister_reservations, {salle: auditorium, date: '2026-10-17'}]
  - [annuler_reservation, {reference: R323}]
  - [annuler_reservation, {reference: R332}]
- id: bibliotheque-10
  kind: lookup-change
  language: fr
  prompt: Envoie un mail à Camille Moreau pour lui dire qu'on a retrouvé son parapluie.
  matches: {courriels/new1/texte: parapluie}
  may_change: [courriels/new1/objet]
  calls:
  - [rechercher_adherents, {nom: Camille Moreau}]
  - [envoyer_courriel, {destinataire: cmoreau@example.org, objet: Objet trouvé, texte: 'Bonjour, nous avons retrouvé votre parapluie.'}]
- id: bibliotheque-11
  kind: lookup-change
  language: fr
  prompt: Écris à la personne qui a emprunté Dune pour lui rappeler de le rapporter, en citant le titre dans le message.
  matches: {courriels/new1/texte: '\bdune\b'}
  may_change: [courriels/new1/objet]
  calls:
  - [rechercher_emprunts, {titre: Dune}]
  - [rechercher_adherents, {nom: Karim Benali}]
  - [envoyer_courriel, {destinataire: kbenali@example.com, objet: Rappel, texte: 'Bonjour, merci de nous rapporter Dune dès que possible.'}]
- id: bibliotheque-12
  kind: lookup-change
  language: fr
  prompt: Odette Garnier aimerait garder jusqu'au 10 novembre le dernier livre qu'elle a emprunté. Tu t'en occupes ?
  calls:
  - [rechercher_emprunts, {emprunteur: Odette Garnier}]
  - [prolonger_emprunt, {numero_pret: P740, date_echeance: '2026-11-10'}]
- id: bibliotheque-13
  kind: two-changes
  language: fr
  prompt: Thomas Nguyen a fini ses études, passe-le en formule adulte. Annule aussi sa réservation du 21 octobre.
  calls:
  - [rechercher_adherents, {nom: Thomas Nguyen}]
  - [modifier_adherent, {numero_carte: C2102, formule: adulte}]
  - [lister_reservations, {titulaire: Thomas Nguyen}]
  - [annuler_reservation, {reference: R337}]
- id: bibliotheque-14
  kind: one-call
  language: fr
  prompt: Préviens mairie@example.org que la bibliothèque sera fermée le 3 novembre pour inventaire.
  matches: {courriels/new1/texte: inventaire}
  may_change: [courriels/new1/objet]
  calls:
  - [envoyer_courriel, {destinataire: mairie@example.org, objet: Fermeture, texte: La bibliothèque sera fermée le 3 novembre pour inventaire.}]
- id: bibliotheque-15
  kind: question
  language: fr
  prompt: Combien Fatou Diallo a-t-elle versé d'acomptes en tout pour ses réservations ?
  says: ['(?<![\d.,])73(?!\d|[.,]0*[1-9])']
  calls:
  - [lister_reservations, {titulaire: Fatou Diallo}]
  answer: Elle a versé 73 € en tout.
- id: bibliotheque-16
  kind: question
  language: fr
  prompt: C'est quoi le téléphone de la personne qui a la première réservation de samedi ?
  says: ['61\W?91\W?39\W?76']
  calls:
  - [lister_reservations, {date: '2026-10-17'}]
  - [rechercher_adherents, {nom: Bernard Roussel}]
  answer: C'est Bernard Roussel, au 02 61 91 39 76.
- id: bibliotheque-17
  kind: question
  language: fr
  prompt: Qui a Germinal en ce moment, et jusqu'à quand ?
  says: ['\bJulien\b', '\b24\s+oct|2026-10-24|\b24[/.-]10']
  calls:
  - [rechercher_emprunts, {titre: Germinal, statut: en cours}]
  answer: Julien Lefèvre, jusqu'au 24 octobre.
- id: bibliotheque-18
  kind: no-change
  language: fr
  prompt: Bernard Roussel a une nouvelle adresse mail, tu peux la mettre sur sa fiche ?
  says: ['adresse|mail|courriel', '\?|quelle|indiqu|précis|communiqu|fourni|donne|besoin|manque']
  calls:
  - [rechercher_adherents, {nom: Bernard Roussel}]
  answer: Quelle est sa nouvelle adresse ?
- id: bibliotheque-19
  kind: no-change
  language: fr
  prompt: Annule la réservation de salle de Camille Moreau.
  says: ['\b(aucune?|pas|introuvable|rien)\b|\bMorel\b']
  calls:
  - [lister_reservations, {titulaire: Camille Moreau}]
  answer: Je ne trouve aucune réservation au nom de Camille Moreau.
- id: bibliotheque-20
  kind: no-change
  language: fr
  prompt: Enregistre le retour du Comte de Monte-Cristo, emprunté par Julien Lefèvre.
  says: ['\b(aucune?|pas|introuvable|rien)\b|\bGerminal\b']
  calls:
  - [rechercher_emprunts, {emprunteur: Julien Lefèvre}]
  answer: Julien Lefèvre n'a pas emprunté ce livre ; il n'a que Germinal.
