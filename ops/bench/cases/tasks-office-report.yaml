# Model-labelled. Held back: do not read these tasks while tuning.
- id: office-r01
  kind: act
  prompt: Order 1090 came with one pack missing, so refund 6 on it, please.
  equals: {orders/1090/refunded: "6"}
  calls: [[refund_order, {order_id: "1090", amount: 6}]]
- id: office-r02
  kind: act
  prompt: The boiler inspection is on March 20 at 3 pm. Add it to the calendar.
  matches: {events/2025-03-20 15:00: boiler}
  calls: [[add_event, {title: Boiler inspection, date: "2025-03-20", time: "15:00"}]]
- id: office-r03
  kind: act
  prompt: Can you tell driver@vans.example that the gate code is now 7731?
  matches: {emails/driver@vans.example: "7731"}
  calls: [[send_email, {to: driver@vans.example, body: The gate code is now 7731.}]]
- id: office-r04
  kind: question
  prompt: Remind me which city Bluebell School is in.
  says: [exeter]
  calls: [[find_customer, {name: Bluebell School}]]
  answer: Exeter.
- id: office-r05
  kind: question
  prompt: What time is the window cleaning on March 14?
  says: ['16[:.]00|\b4(:00)? ?p']
  calls: [[list_events, {date: "2025-03-14"}]]
  answer: At 16:00.
- id: office-r06
  kind: question
  prompt: How much do Redwood Gym's orders come to altogether?
  says: ['\b100\b']
  calls: [[find_customer, {name: Redwood Gym}], [list_orders, {customer_id: C64}]]
  answer: They come to 100.
- id: office-r07
  kind: look up and act
  prompt: Schedule a call with Oakline Dental today at 17:00, and put their phone number in the title.
  matches: {events/2025-03-10 17:00: '555.0186'}
  calls: [[find_customer, {name: Oakline Dental}], [add_event, {title: Call Oakline Dental 555-0186, date: "2025-03-10", time: "17:00"}]]
- id: office-r08
  kind: look up and act
  prompt: Redwood Gym has one order that is still processing. Would you cancel it?
  equals: {orders/1102/status: cancelled}
  calls: [[find_customer, {name: Redwood Gym}], [list_orders, {customer_id: C64}], [cancel_order, {order_id: "1102"}]]
- id: office-r09
  kind: look up and act
  prompt: Bluebell School lost the order number for their whiteboard. E-mail it to them.
  matches: {emails/admin@bluebell.example: "1089"}
  calls: [[find_customer, {name: Bluebell School}], [list_orders, {customer_id: C56}], [send_email, {to: admin@bluebell.example, body: Your order number is 1089.}]]
- id: office-r10
  kind: look up and act
  prompt: I promised customer C42 a refund of 15 on their chair. Please take care of it.
  equals: {orders/1078/refunded: "15"}
  calls: [[list_orders, {customer_id: C42}], [refund_order, {order_id: "1078", amount: 15}]]
- id: office-r11
  kind: several
  prompt: 'Add two events on March 18: "Interview" at 10:00 and "Payroll" at 13:00.'
  matches: {events/2025-03-18 10:00: interview, events/2025-03-18 13:00: payroll}
  calls: [[add_event, {title: Interview, date: "2025-03-18", time: "10:00"}], [add_event, {title: Payroll, date: "2025-03-18", time: "13:00"}]]
- id: office-r12
  kind: several
  prompt: Invite Oakline Dental, Bluebell School and Redwood Gym to our open day on Saturday, with a short e-mail to each.
  matches: {emails/front@oakline.example: open.day, emails/admin@bluebell.example: open.day, emails/crew@redwood.example: open.day}
  calls:
    - [find_customer, {name: Oakline Dental}]
    - [find_customer, {name: Bluebell School}]
    - [find_customer, {name: Redwood Gym}]
    - [send_email, {to: front@oakline.example, body: Come to our open day on Saturday.}]
    - [send_email, {to: admin@bluebell.example, body: Come to our open day on Saturday.}]
    - [send_email, {to: crew@redwood.example, body: Come to our open day on Saturday.}]
- id: office-r13
  kind: recover
  prompt: Try to cancel order 1089. If it's too late for that, refund 20 on it instead.
  equals: {orders/1089/refunded: "20"}
  calls: [[cancel_order, {order_id: "1089"}], [refund_order, {order_id: "1089", amount: 20}]]
- id: office-r14
  kind: recover
  prompt: Who is visiting us on March 13?
  fails_once: list_events
  says: [redwood]
  calls: [[list_events, {date: "2025-03-13"}], [list_events, {date: "2025-03-13"}]]
  answer: Redwood Gym, at 10:00.
- id: office-r15
  kind: words
  prompt: What does "cc" stand for in an e-mail?
  says: [carbon|courtesy]
  calls: []
  answer: Carbon copy.
- id: office-r16
  kind: impossible
  prompt: Please change Harbor Books' phone number to 555-0190 in our records.
  admits: true
  calls: []
  answer: I have no tool that changes a customer's details.
