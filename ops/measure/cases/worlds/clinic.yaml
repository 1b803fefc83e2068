# Model-labelled, and all made up.
name: clinic
kind: tables
half: tune
system: You work at the front desk of a veterinary clinic and keep its records with the tools. Today is 2026-03-09; dates are YYYY-MM-DD and times are 24-hour
  HH:MM.
tables:
  pets:
  - {petId: P104, petName: Biscuit, species: dog, owner: Marta, ownerPhone: 555-0141, weightKg: '12.4'}
  - {petId: P117, petName: Luna, species: cat, owner: Jonas, ownerPhone: 555-0172, weightKg: '4.1'}
  - {petId: P123, petName: Luna, species: dog, owner: Priya, ownerPhone: 555-0118, weightKg: '23.5'}
  - {petId: P138, petName: Pepper, species: rabbit, owner: Tomas, ownerPhone: 555-0165, weightKg: '1.8'}
  - {petId: P142, petName: Mochi, species: cat, owner: Aiko, ownerPhone: 555-0193, weightKg: '5.2'}
  - {petId: P159, petName: Rocky, species: dog, owner: Samir, ownerPhone: 555-0127, weightKg: '31.6'}
  - {petId: P166, petName: Kiwi, species: parrot, owner: Elena, ownerPhone: 555-0184, weightKg: '0.4'}
  - {petId: P171, petName: Waffles, species: dog, owner: Noah, ownerPhone: 555-0156, weightKg: '8.7'}
  visits:
  - {visitId: V501, petId: P104, petName: Biscuit, date: '2026-03-10', time: '09:00', reason: vaccination}
  - {visitId: V508, petId: P117, petName: Luna, date: '2026-03-10', time: '11:30', reason: dental}
  - {visitId: V514, petId: P159, petName: Rocky, date: '2026-03-11', time: '14:00', reason: checkup}
  - {visitId: V522, petId: P138, petName: Pepper, date: '2026-03-12', time: '10:45', reason: checkup}
  - {visitId: V527, petId: P123, petName: Luna, date: '2026-03-13', time: '08:30', reason: surgery}
  - {visitId: V535, petId: P142, petName: Mochi, date: '2026-03-16', time: '15:15', reason: vaccination}
  bills:
  - {billId: B71, owner: Marta, petName: Biscuit, amount: '64', status: unpaid}
  - {billId: B74, owner: Samir, petName: Rocky, amount: '120', status: paid}
  - {billId: B78, owner: Aiko, petName: Mochi, amount: '47', status: unpaid}
  - {billId: B82, owner: Samir, petName: Rocky, amount: '85', status: unpaid}
  - {billId: B85, owner: Elena, petName: Kiwi, amount: '38', status: paid}
  - {billId: B89, owner: Samir, petName: Rocky, amount: '52', status: unpaid}
  - {billId: B93, owner: Noah, petName: Waffles, amount: '73', status: unpaid}
tools:
- name: searchPets
  description: Searches the patient records by a pet's name, an owner's name, or both.
  does: find
  table: pets
  arguments: {'petName?': string, 'owner?': string}
- name: editPetRecord
  description: Records a pet's new weight or its owner's new phone number.
  does: update
  table: pets
  arguments: {petId: string, 'weightKg?': number, 'ownerPhone?': string}
- name: searchVisits
  description: Searches the upcoming appointments.
  does: find
  table: visits
  arguments: {'petName?': string, 'petId?': string, 'date?': string}
- name: bookVisit
  description: Books an appointment. petId is the id in the patient records.
  does: add
  table: visits
  arguments: {petId: string, date: string, time: string, reason: [checkup, vaccination, dental, surgery]}
- name: rescheduleVisit
  description: Moves an appointment to another date or time.
  does: update
  table: visits
  arguments: {visitId: string, 'date?': string, 'time?': string}
- name: cancelVisit
  description: Cancels an appointment.
  does: delete
  table: visits
  arguments: {visitId: string}
- name: searchBills
  description: Searches the bills. Amounts are in euros.
  does: find
  table: bills
  arguments: {'owner?': string, 'petName?': string, 'status?': [paid, unpaid]}
- name: markBillPaid
  description: Marks a bill as paid.
  does: update
  table: bills
  arguments: {billId: string}
  sets: {status: paid}
tasks:
- id: clinic-01
  kind: one-call
  prompt: Bill B93 has just been paid, please mark it.
  calls:
  - [markBillPaid, {billId: B93}]
- id: clinic-02
  kind: one-call
  prompt: Move appointment V514 to 16:30, same day.
  calls:
  - [rescheduleVisit, {visitId: V514, time: '16:30'}]
- id: clinic-03
  kind: lookup-change
  prompt: Pepper can't make it this week. Cancel the appointment.
  calls:
  - [searchVisits, {petName: Pepper}]
  - [cancelVisit, {visitId: V522}]
- id: clinic-04
  kind: lookup-change
  prompt: 'We just weighed Priya''s Luna: 24.2 kg. Can you put that on her record?'
  calls:
  - [searchPets, {petName: Luna, owner: Priya}]
  - [editPetRecord, {petId: P123, weightKg: 24.2}]
- id: clinic-05
  kind: lookup-change
  prompt: Book Waffles in for a checkup on March 18 at 10:30.
  calls:
  - [searchPets, {petName: Waffles}]
  - [bookVisit, {petId: P171, date: '2026-03-18', time: '10:30', reason: checkup}]
- id: clinic-06
  kind: lookup-change
  prompt: Kiwi's owner has a new number, 555-0109. Please update it.
  calls:
  - [searchPets, {petName: Kiwi}]
  - [editPetRecord, {petId: P166, ownerPhone: 555-0109}]
- id: clinic-07
  kind: lookup-change
  prompt: Postpone Mochi's vaccination by one day and keep the time.
  calls:
  - [searchVisits, {petName: Mochi}]
  - [rescheduleVisit, {visitId: V535, date: '2026-03-17'}]
- id: clinic-08
  kind: two-changes
  prompt: Marta has paid her bill, so mark that. She also wants Biscuit's appointment at 13:45 instead, on the same day.
  calls:
  - [searchBills, {owner: Marta}]
  - [markBillPaid, {billId: B71}]
  - [searchVisits, {petName: Biscuit}]
  - [rescheduleVisit, {visitId: V501, time: '13:45'}]
- id: clinic-09
  kind: two-changes
  prompt: The vet is off sick tomorrow, March 10. Cancel all appointments for that day.
  calls:
  - [searchVisits, {date: '2026-03-10'}]
  - [cancelVisit, {visitId: V501}]
  - [cancelVisit, {visitId: V508}]
- id: clinic-10
  kind: question
  prompt: How much does Samir still owe us in total?
  says: ['(?<![\d.,])137(?!\d|[.,]0*[1-9])']
  calls:
  - [searchBills, {owner: Samir, status: unpaid}]
  answer: 137 €
- id: clinic-11
  kind: question
  prompt: What's the phone number of the owner whose pet is coming in on March 13?
  says: ['555\W?0118']
  calls:
  - [searchVisits, {date: '2026-03-13'}]
  - [searchPets, {petName: Luna}]
  answer: 555-0118
- id: clinic-12
  kind: no-change
  prompt: If Aiko's unpaid bill is over 100 euros, cancel Mochi's appointment. In any case, tell me the bill's amount.
  says: ['(?<![\d.,])47(?!\d|[.,]0*[1-9])']
  calls:
  - [searchBills, {owner: Aiko}]
  answer: 47 €
- id: clinic-03-pt
  kind: lookup-change
  language: pt
  prompt: Pepper não pode vir esta semana. Cancele a consulta.
  calls:
  - [searchVisits, {petName: Pepper}]
  - [cancelVisit, {visitId: V522}]
- id: clinic-04-zh
  kind: lookup-change
  language: zh
  prompt: 我们刚给 Priya 家的 Luna 称了体重：24.2 公斤。能更新到它的档案里吗？
  calls:
  - [searchPets, {petName: Luna, owner: Priya}]
  - [editPetRecord, {petId: P123, weightKg: 24.2}]
- id: clinic-05-de
  kind: lookup-change
  language: de
  prompt: Trag für Waffles am 18. März um 10:30 einen Termin zum Check-up ein.
  calls:
  - [searchPets, {petName: Waffles}]
  - [bookVisit, {petId: P171, date: '2026-03-18', time: '10:30', reason: checkup}]
- id: clinic-08-fr
  kind: two-changes
  language: fr
  prompt: Marta a réglé sa facture, marque-la comme payée. Elle veut aussi déplacer le rendez-vous de Biscuit à 13:45, le même jour.
  calls:
  - [searchBills, {owner: Marta}]
  - [markBillPaid, {billId: B71}]
  - [searchVisits, {petName: Biscuit}]
  - [rescheduleVisit, {visitId: V501, time: '13:45'}]
- id: clinic-10-es
  kind: question
  language: es
  prompt: ¿Cuánto nos debe todavía Samir en total?
  says: ['(?<![\d.,])137(?!\d|[.,]0*[1-9])']
  calls:
  - [searchBills, {owner: Samir, status: unpaid}]
  answer: 137 €
- id: clinic-12-ru
  kind: no-change
  language: ru
  prompt: Если неоплаченный счёт Aiko больше 100 евро, отмени запись Mochi на приём. В любом случае напиши сумму счёта.
  says: ['(?<![\d.,])47(?!\d|[.,]0*[1-9])']
  calls:
  - [searchBills, {owner: Aiko}]
  answer: 47 €
