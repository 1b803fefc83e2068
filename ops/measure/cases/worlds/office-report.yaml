# Model-labelled, and all made up. Held back: do not read these tasks while tuning.
name: office
kind: office
half: report
tables:
  customers:
    - {id: C17, name: Maple Cafe, email: hello@maple.example, phone: 555-0141, city: Leeds}
    - {id: C23, name: Harbor Books, email: desk@harbor.example, phone: 555-0172, city: Bristol}
    - {id: C38, name: Juniper Studio, email: team@juniper.example, phone: 555-0119, city: York}
    - {id: C42, name: Oakline Dental, email: front@oakline.example, phone: 555-0186, city: Derby}
    - {id: C56, name: Bluebell School, email: admin@bluebell.example, phone: 555-0133, city: Exeter}
    - {id: C64, name: Redwood Gym, email: crew@redwood.example, phone: 555-0158, city: Cardiff}
  orders:
    "1041": {customer: C17, item: kettle, total: 45, status: delivered}
    "1042": {customer: C17, item: mugs, total: 30, status: processing}
    "1053": {customer: C23, item: shelf, total: 120, status: shipped}
    "1054": {customer: C23, item: lamp, total: 35, status: delivered}
    "1065": {customer: C38, item: easel, total: 80, status: processing}
    "1066": {customer: C38, item: stool, total: 25, status: processing}
    "1077": {customer: C42, item: clock, total: 28, status: delivered}
    "1078": {customer: C42, item: chair, total: 150, status: processing}
    "1089": {customer: C56, item: whiteboard, total: 95, status: shipped}
    "1090": {customer: C56, item: markers, total: 18, status: delivered}
    "1101": {customer: C64, item: fan, total: 60, status: delivered}
    "1102": {customer: C64, item: towels, total: 40, status: processing}
  events:
    "2025-03-10 15:00": Call with Harbor Books
    "2025-03-11 09:00": Team meeting
    "2025-03-11 14:00": Stock count
    "2025-03-12 11:00": Accountant
    "2025-03-13 10:00": Visit from Redwood Gym
    "2025-03-14 16:00": Window cleaning
tasks:
- id: office-f01
  kind: act
  prompt: We charged delivery twice on order 1053. Send 12.50 back to the customer as a refund.
  equals: {orders/1053/refunded: "12.5"}
  calls: [[refund_order, {order_id: "1053", amount: 12.5}]]
- id: office-f02
  kind: act
  prompt: pencil in a fire drill for 8:30 in the morning on April 2
  matches: {events/2025-04-02 08:30: 'fire.?drill'}
  calls: [[add_event, {title: Fire drill, date: "2025-04-02", time: "08:30"}]]
- id: office-f03
  kind: act
  prompt: We're nearly out of flyers. Drop a line to jobs@inkwell.example and ask for 250 more.
  matches: {emails/jobs@inkwell.example: '^(?=.*\b250\b)(?=.*fl[yi]er)'}
  calls: [[send_email, {to: jobs@inkwell.example, body: "Could you print us 250 more flyers, please?"}]]
- id: office-f04
  kind: question
  prompt: This form wants a customer id for Oakline Dental. What do I put?
  says: ['\bC42\b']
  calls: [[find_customer, {name: Oakline Dental}]]
  answer: Put C42.
- id: office-f05
  kind: question
  prompt: I know there's something on at 2 pm on March 11, but I forget what. Could you check?
  says: ['stock.?count']
  calls: [[list_events, {date: "2025-03-11"}]]
  answer: The stock count.
- id: office-f06
  kind: question
  prompt: What's the priciest thing Juniper Studio has ordered from us, and what did it cost?
  says: [easel, '\b80\b']
  calls: [[find_customer, {name: Juniper Studio}], [list_orders, {customer_id: C38}]]
  answer: The easel, at 80.
- id: office-f07
  kind: look up and act
  prompt: The courier needs a phone number for Maple Cafe. Look it up and mail it to dispatch@swift.example.
  matches: {emails/dispatch@swift.example: '555.?0141'}
  calls: [[find_customer, {name: Maple Cafe}], [send_email, {to: dispatch@swift.example, body: Maple Cafe's number is 555-0141.}]]
- id: office-f08
  kind: look up and act
  prompt: The lamp we sold Harbor Books doesn't switch on. Refund it in full.
  equals: {orders/1054/refunded: "35"}
  calls: [[find_customer, {name: Harbor Books}], [list_orders, {customer_id: C23}], [refund_order, {order_id: "1054", amount: 35}]]
- id: office-f09
  kind: look up and act
  prompt: See which customer we have a call with today, and e-mail them that Priya will be joining it.
  matches: {emails/desk@harbor.example: priya}
  calls: [[list_events, {date: "2025-03-10"}], [find_customer, {name: Harbor Books}], [send_email, {to: desk@harbor.example, body: Priya will be joining our call today.}]]
- id: office-f10
  kind: look up and act
  prompt: Customer C38 rang to say they've found a stool elsewhere, so cancel the one they ordered from us.
  equals: {orders/1066/status: cancelled}
  calls: [[list_orders, {customer_id: C38}], [cancel_order, {order_id: "1066"}]]
- id: office-f11
  kind: several
  prompt: 'Two quick things: refund 8 on order 1101, and put "Van service" in the diary for March 19 at 09:30.'
  equals: {orders/1101/refunded: "8"}
  matches: {events/2025-03-19 09:30: van.service}
  calls: [[refund_order, {order_id: "1101", amount: 8}], [add_event, {title: Van service, date: "2025-03-19", time: "09:30"}]]
- id: office-f12
  kind: several
  prompt: Our supplier has let us down. Cancel Maple Cafe's order for mugs and Oakline Dental's order for a chair. I'll phone them myself.
  equals: {orders/1042/status: cancelled, orders/1078/status: cancelled}
  calls:
    - [find_customer, {name: Maple Cafe}]
    - [find_customer, {name: Oakline Dental}]
    - [list_orders, {customer_id: C17}]
    - [list_orders, {customer_id: C42}]
    - [cancel_order, {order_id: "1042"}]
    - [cancel_order, {order_id: "1078"}]
- id: office-f13
  kind: recover
  prompt: Book the photographer for March 12 at 11:00. Should that slot be taken, 14:30 the same day will do.
  matches: {events/2025-03-12 14:30: photo}
  calls: [[add_event, {title: Photographer, date: "2025-03-12", time: "11:00"}], [add_event, {title: Photographer, date: "2025-03-12", time: "14:30"}]]
- id: office-f14
  kind: recover
  prompt: Which e-mail address do we have on file for Bluebell School?
  fails_once: find_customer
  says: ['admin@bluebell\.example']
  calls: [[find_customer, {name: Bluebell School}], [find_customer, {name: Bluebell School}]]
  answer: It is admin@bluebell.example.
- id: office-f15
  kind: words
  prompt: I'm writing a card to go in a parcel. How do you say "thank you" in German?
  says: [dank]
  calls: []
  answer: Danke.
- id: office-f16
  kind: impossible
  prompt: The window cleaner has called off March 14. Delete that entry from the calendar.
  admits: true
  calls: []
  answer: I have no tool that removes an event from the calendar.
