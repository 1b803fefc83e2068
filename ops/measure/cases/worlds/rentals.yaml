# Model-labelled, and all made up. Held back: do not read these tasks while tuning.
name: rentals
kind: tables
half: report
system: You help the staff at the counter of an equipment rental shop, using the tools and replying briefly. Today is 2026-05-11, and prices are in euros.
tables:
  equipment:
  - {itemId: EQ-11, itemName: Bosch hammer drill, dailyRate: '18', deposit: '60', condition: ok}
  - {itemId: EQ-14, itemName: Honda generator, dailyRate: '47', deposit: '220', condition: ok}
  - {itemId: EQ-17, itemName: Stihl chainsaw, dailyRate: '32', deposit: '140', condition: ok}
  - {itemId: EQ-22, itemName: Stihl hedge trimmer, dailyRate: '21', deposit: '75', condition: ok}
  - {itemId: EQ-25, itemName: Kubota mini digger, dailyRate: '165', deposit: '850', condition: ok}
  - {itemId: EQ-28, itemName: Nilfisk pressure washer, dailyRate: '26', deposit: '90', condition: inRepair}
  - {itemId: EQ-31, itemName: Makita floor sander, dailyRate: '39', deposit: '130', condition: ok}
  - {itemId: EQ-36, itemName: Belle cement mixer, dailyRate: '29', deposit: '110', condition: ok}
  - {itemId: EQ-39, itemName: Rubi tile cutter, dailyRate: '16', deposit: '55', condition: ok}
  customers:
  - {customerId: CU-1, customerName: Bruno, phone: 555-0142, town: Ashford}
  - {customerId: CU-2, customerName: Clara, phone: 555-0117, town: Millbrook}
  - {customerId: CU-3, customerName: Emre, phone: 555-0163, town: Ashford}
  - {customerId: CU-4, customerName: Greta, phone: 555-0128, town: Oakley}
  - {customerId: CU-5, customerName: Mateo, phone: 555-0175, town: Riverton}
  - {customerId: CU-6, customerName: Sana, phone: 555-0109, town: Oakley}
  - {customerId: CU-7, customerName: Tomas, phone: 555-0186, town: Millbrook}
  bookings:
  - {bookingId: BK-702, customerName: Bruno, itemId: EQ-14, startDate: '2026-05-08', rentalDays: '3', stage: pickedUp}
  - {bookingId: BK-705, customerName: Clara, itemId: EQ-31, startDate: '2026-05-11', rentalDays: '2', stage: reserved}
  - {bookingId: BK-706, customerName: Emre, itemId: EQ-25, startDate: '2026-05-07', rentalDays: '6', stage: pickedUp}
  - {bookingId: BK-709, customerName: Greta, itemId: EQ-22, startDate: '2026-05-16', rentalDays: '1', stage: reserved}
  - {bookingId: BK-711, customerName: Mateo, itemId: EQ-36, startDate: '2026-05-18', rentalDays: '4', stage: reserved}
  - {bookingId: BK-712, customerName: Mateo, itemId: EQ-39, startDate: '2026-05-25', rentalDays: '2', stage: reserved}
  - {bookingId: BK-715, customerName: Sana, itemId: EQ-11, startDate: '2026-05-09', rentalDays: '5', stage: pickedUp}
  - {bookingId: BK-718, customerName: Tomas, itemId: EQ-17, startDate: '2026-05-20', rentalDays: '2', stage: reserved}
tools:
- name: findEquipment
  description: Look up equipment with its rate, deposit and condition, by one keyword or an itemId. Without a keyword, lists everything.
  does: find
  table: equipment
  arguments: {'keyword?': string}
- name: updateEquipment
  description: Change an item. Give only the fields that change.
  does: update
  table: equipment
  arguments:
    itemId: string
    dailyRate?: number
    deposit?: number
    condition?: [ok, inRepair, retired]
- name: findCustomers
  description: Look up customers and their contact details. Without a name, lists all.
  does: find
  table: customers
  arguments: {'customerName?': string}
- name: changeCustomerPhone
  description: Store a new phone number for a customer.
  does: update
  table: customers
  arguments: {customerId: string, phone: string}
- name: findBookings
  description: Look up bookings by customer, itemId or bookingId. Without a filter, lists all.
  does: find
  table: bookings
  arguments: {'customerName?': string, 'itemId?': string, 'bookingId?': string}
- name: createBooking
  description: Reserve an item for a customer. startDate is YYYY-MM-DD.
  does: add
  table: bookings
  arguments: {customerName: string, itemId: string, startDate: string, rentalDays: number}
  sets: {stage: reserved}
- name: rescheduleBooking
  description: Change a booking's start date (YYYY-MM-DD) or its total number of days. Give only what changes.
  does: update
  table: bookings
  arguments: {bookingId: string, 'startDate?': string, 'rentalDays?': number}
- name: setBookingStage
  description: Mark a booking as reserved, picked up, returned or cancelled.
  does: update
  table: bookings
  arguments:
    bookingId: string
    stage: [reserved, pickedUp, returned, cancelled]
tasks:
- id: rentals-01
  kind: one-call
  prompt: Cancel BK-718 please, the customer doesn't need it any more.
  calls:
  - [setBookingStage, {bookingId: BK-718, stage: cancelled}]
- id: rentals-02
  kind: one-call
  prompt: EQ-36 goes up to 34 euros a day, effective now.
  calls:
  - [updateEquipment, {itemId: EQ-36, dailyRate: '34'}]
- id: rentals-03
  kind: one-call
  prompt: Reserve EQ-11 for Greta, three days starting June 2.
  calls:
  - [createBooking, {customerName: Greta, itemId: EQ-11, startDate: '2026-06-02', rentalDays: '3'}]
- id: rentals-04
  kind: lookup-change
  prompt: Bruno just brought the generator back. Can you check it in?
  calls:
  - [findBookings, {customerName: Bruno}]
  - [setBookingStage, {bookingId: BK-702, stage: returned}]
- id: rentals-05
  kind: lookup-change
  prompt: The pressure washer is back from the workshop and works fine, so mark it as ok.
  calls:
  - [findEquipment, {keyword: washer}]
  - [updateEquipment, {itemId: EQ-28, condition: ok}]
- id: rentals-06
  kind: lookup-change
  prompt: 'Sana has a new number: 555-0194.'
  matches: {customers/CU-6/phone: '^555\D?0194$'}
  calls:
  - [findCustomers, {customerName: Sana}]
  - [changeCustomerPhone, {customerId: CU-6, phone: 555-0194}]
- id: rentals-07
  kind: lookup-change
  prompt: Emre wants to keep the digger two days longer than he booked. Please extend it.
  calls:
  - [findBookings, {customerName: Emre}]
  - [rescheduleBooking, {bookingId: BK-706, rentalDays: '8'}]
- id: rentals-08
  kind: lookup-change
  prompt: Book the Honda generator for Clara from May 22, for four days.
  calls:
  - [findEquipment, {keyword: Honda}]
  - [createBooking, {customerName: Clara, itemId: EQ-14, startDate: '2026-05-22', rentalDays: '4'}]
- id: rentals-09
  kind: lookup-change
  prompt: Mateo called, he won't need the tile cutter after all. Cancel that one, he still wants the mixer.
  calls:
  - [findEquipment, {keyword: tile}]
  - [findBookings, {customerName: Mateo}]
  - [setBookingStage, {bookingId: BK-712, stage: cancelled}]
- id: rentals-10
  kind: lookup-change
  prompt: Can we move Greta's reservation to May 23? Same length.
  calls:
  - [findBookings, {customerName: Greta}]
  - [rescheduleBooking, {bookingId: BK-709, startDate: '2026-05-23'}]
- id: rentals-11
  kind: two-changes
  prompt: Clara is taking her sander with her right now, and she'll have it for 3 days instead of 2. Put both in the system.
  calls:
  - [findBookings, {customerName: Clara}]
  - [setBookingStage, {bookingId: BK-705, stage: pickedUp}]
  - [rescheduleBooking, {bookingId: BK-705, rentalDays: '3'}]
- id: rentals-12
  kind: two-changes
  prompt: Sana's hammer drill just came back with a cracked handle. Mark the booking returned and the drill as in repair.
  calls:
  - [findBookings, {customerName: Sana}]
  - [setBookingStage, {bookingId: BK-715, stage: returned}]
  - [updateEquipment, {itemId: EQ-11, condition: inRepair}]
- id: rentals-13
  kind: question
  prompt: How much deposit do we take for the Kubota?
  says: ['(?<!\d)850(?!\d)']
  answer: 850 euros.
  calls:
  - [findEquipment, {keyword: Kubota}]
- id: rentals-14
  kind: question
  prompt: I need to ring whoever has reserved the chainsaw. What's their number?
  says: ['555\D?0186']
  answer: Tomas, 555-0186.
  calls:
  - [findEquipment, {keyword: chainsaw}]
  - [findBookings, {itemId: EQ-17}]
  - [findCustomers, {customerName: Tomas}]
- id: rentals-15
  kind: question
  prompt: What does Emre's booking come to in total, not counting the deposit?
  says: ['(?<!\d)990(?!\d)']
  answer: 990 euros.
  calls:
  - [findBookings, {customerName: Emre}]
  - [findEquipment, {keyword: EQ-25}]
- id: rentals-16
  kind: no-change
  prompt: If the daily rate for the Makita is below 35, raise it to 35. Otherwise just tell me what it is.
  says: ['(?<!\d)39(?!\d)']
  answer: It is 39 euros a day, so I left it.
  calls:
  - [findEquipment, {keyword: Makita}]
- id: rentals-02-ru
  kind: one-call
  language: ru
  prompt: С этого момента EQ-36 стоит 34 евро в день, поменяй цену.
  calls:
  - [updateEquipment, {itemId: EQ-36, dailyRate: '34'}]
- id: rentals-04-pt
  kind: lookup-change
  language: pt
  prompt: O Bruno acabou de devolver o gerador. Pode registrar a devolução?
  calls:
  - [findBookings, {customerName: Bruno}]
  - [setBookingStage, {bookingId: BK-702, stage: returned}]
- id: rentals-06-zh
  kind: lookup-change
  language: zh
  prompt: Sana 换电话号码了，新号码是 555-0194，帮忙改一下。
  matches: {customers/CU-6/phone: '^555\D?0194$'}
  calls:
  - [findCustomers, {customerName: Sana}]
  - [changeCustomerPhone, {customerId: CU-6, phone: 555-0194}]
- id: rentals-08-es
  kind: lookup-change
  language: es
  prompt: Reserva el generador Honda para Clara a partir del 22 de mayo, por cuatro días.
  calls:
  - [findEquipment, {keyword: Honda}]
  - [createBooking, {customerName: Clara, itemId: EQ-14, startDate: '2026-05-22', rentalDays: '4'}]
- id: rentals-10-it
  kind: lookup-change
  language: it
  prompt: Puoi spostare la prenotazione di Greta al 23 maggio? Stessa durata.
  calls:
  - [findBookings, {customerName: Greta}]
  - [rescheduleBooking, {bookingId: BK-709, startDate: '2026-05-23'}]
- id: rentals-11-de
  kind: two-changes
  language: de
  prompt: Clara nimmt ihre Schleifmaschine gerade mit und behält sie 3 statt 2 Tage. Trag bitte beides ein.
  calls:
  - [findBookings, {customerName: Clara}]
  - [setBookingStage, {bookingId: BK-705, stage: pickedUp}]
  - [rescheduleBooking, {bookingId: BK-705, rentalDays: '3'}]
- id: rentals-13-ja
  kind: question
  language: ja
  prompt: Kubota の保証金っていくらでしたっけ？
  says: ['(?<!\d)850(?!\d)']
  answer: 850 euros.
  calls:
  - [findEquipment, {keyword: Kubota}]
- id: rentals-16-fr
  kind: no-change
  language: fr
  prompt: Si le tarif journalier de la Makita est inférieur à 35, passe-le à 35. Sinon, dis-moi juste à combien il est.
  says: ['(?<!\d)39(?!\d)']
  answer: It is 39 euros a day, so I left it.
  calls:
  - [findEquipment, {keyword: Makita}]
