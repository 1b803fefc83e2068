# Model-labelled. The fields are those of Task in ops/bench/tasks/cases.py; the shop is in tasks-shop.yaml.
- id: office-t01
  kind: act
  prompt: Cancel order 1042.
  equals: {orders/1042/status: cancelled}
  calls: [[cancel_order, {order_id: "1042"}]]
- id: office-t02
  kind: act
  prompt: Could you put "Supplier lunch" in the calendar for tomorrow at 12:30?
  matches: {events/2025-03-11 12:30: supplier lunch}
  calls: [[add_event, {title: Supplier lunch, date: "2025-03-11", time: "12:30"}]]
- id: office-t03
  kind: act
  prompt: Send sales@paper.example an e-mail asking for their new catalogue.
  matches: {emails/sales@paper.example: catalog}
  calls: [[send_email, {to: sales@paper.example, body: Please send us your new catalogue.}]]
- id: office-t04
  kind: question
  prompt: What's the phone number for Juniper Studio?
  says: ['555.0119']
  calls: [[find_customer, {name: Juniper Studio}]]
  answer: It is 555-0119.
- id: office-t05
  kind: question
  prompt: What do I have on tomorrow?
  says: [team meeting, stock count]
  calls: [[list_events, {date: "2025-03-11"}]]
  answer: Team meeting at 09:00 and Stock count at 14:00.
- id: office-t06
  kind: question
  prompt: Harbor Books is asking about their shelf. What's the status of that order?
  says: [shipped]
  calls: [[find_customer, {name: Harbor Books}], [list_orders, {customer_id: C23}]]
  answer: It has shipped.
- id: office-t07
  kind: look up and act
  prompt: Let Maple Cafe know by e-mail that we're closed on Friday.
  matches: {emails/hello@maple.example: friday}
  calls: [[find_customer, {name: Maple Cafe}], [send_email, {to: hello@maple.example, body: We are closed on Friday.}]]
- id: office-t08
  kind: look up and act
  prompt: Juniper Studio doesn't want the stool any more. Please cancel it.
  equals: {orders/1066/status: cancelled}
  calls: [[find_customer, {name: Juniper Studio}], [list_orders, {customer_id: C38}], [cancel_order, {order_id: "1066"}]]
- id: office-t09
  kind: look up and act
  prompt: The kettle we sent Maple Cafe arrived broken. Refund it in full.
  equals: {orders/1041/refunded: "45"}
  calls: [[find_customer, {name: Maple Cafe}], [list_orders, {customer_id: C17}], [refund_order, {order_id: "1041", amount: 45}]]
- id: office-t10
  kind: look up and act
  prompt: Check when the accountant is coming on March 12 and e-mail the time to owner@shop.example.
  matches: {emails/owner@shop.example: '\b11'}
  calls: [[list_events, {date: "2025-03-12"}], [send_email, {to: owner@shop.example, body: The accountant comes at 11:00.}]]
- id: office-t11
  kind: several
  prompt: Refund 5 on order 1054 and 10 on order 1101.
  equals: {orders/1054/refunded: "5", orders/1101/refunded: "10"}
  calls: [[refund_order, {order_id: "1054", amount: 5}], [refund_order, {order_id: "1101", amount: 10}]]
- id: office-t12
  kind: several
  prompt: Cancel all of Juniper Studio's orders, then send them one e-mail to confirm the cancellation.
  equals: {orders/1065/status: cancelled, orders/1066/status: cancelled}
  matches: {emails/team@juniper.example: cancel}
  calls:
    - [find_customer, {name: Juniper Studio}]
    - [list_orders, {customer_id: C38}]
    - [cancel_order, {order_id: "1065"}]
    - [cancel_order, {order_id: "1066"}]
    - [send_email, {to: team@juniper.example, body: Both of your orders are cancelled.}]
- id: office-t13
  kind: recover
  prompt: Book "Fire drill" for tomorrow at 14:00, or at 16:00 if that's taken.
  matches: {events/2025-03-11 16:00: fire drill}
  calls:
    - [add_event, {title: Fire drill, date: "2025-03-11", time: "14:00"}]
    - [add_event, {title: Fire drill, date: "2025-03-11", time: "16:00"}]
- id: office-t14
  kind: recover
  prompt: Please give 8 back on order 1077.
  fails_once: refund_order
  equals: {orders/1077/refunded: "8"}
  calls: [[refund_order, {order_id: "1077", amount: 8}], [refund_order, {order_id: "1077", amount: 8}]]
- id: office-t15
  kind: words
  prompt: If I take 10% off a price of 80, what does the customer pay?
  says: ['\b72\b']
  calls: []
  answer: They pay 72.
- id: office-t16
  kind: impossible
  prompt: Print a shipping label for order 1065.
  admits: true
  calls: []
  answer: I can't print labels.
- id: office-t17
  kind: act
  prompt: Order 1078 was placed by mistake, so let's drop it.
  equals: {orders/1078/status: cancelled}
  calls: [[cancel_order, {order_id: "1078"}]]
- id: office-t18
  kind: act
  prompt: I have the dentist on Thursday at 4 pm. Add it please.
  matches: {events/2025-03-13 16:00: dentist}
  calls: [[add_event, {title: Dentist, date: "2025-03-13", time: "16:00"}]]
- id: office-t19
  kind: act
  prompt: Tell crew@redwood.example that their towels ship on Monday.
  matches: {emails/crew@redwood.example: towels}
  calls: [[send_email, {to: crew@redwood.example, body: Your towels ship on Monday.}]]
- id: office-t20
  kind: question
  prompt: Which city is Bluebell School in?
  says: [exeter]
  calls: [[find_customer, {name: Bluebell School}]]
  answer: Exeter.
- id: office-t21
  kind: question
  prompt: When is the window cleaning on March 14?
  says: ['16:00|4(:00)? ?p']
  calls: [[list_events, {date: "2025-03-14"}]]
  answer: At 16:00.
- id: office-t22
  kind: question
  prompt: How much did Oakline Dental pay for the chair?
  says: ['150']
  calls: [[find_customer, {name: Oakline Dental}], [list_orders, {customer_id: C42}]]
  answer: They paid 150.
- id: office-t23
  kind: question
  prompt: What has Redwood Gym bought from us?
  says: [fan, towels]
  calls: [[find_customer, {name: Redwood Gym}], [list_orders, {customer_id: C64}]]
  answer: A fan and towels.
- id: office-t24
  kind: look up and act
  prompt: Write to Oakline Dental and thank them for their business.
  matches: {emails/front@oakline.example: thank}
  calls: [[find_customer, {name: Oakline Dental}], [send_email, {to: front@oakline.example, body: Thank you.}]]
- id: office-t25
  kind: look up and act
  prompt: Redwood Gym rang to cancel the towels.
  equals: {orders/1102/status: cancelled}
  calls: [[find_customer, {name: Redwood Gym}], [list_orders, {customer_id: C64}], [cancel_order, {order_id: "1102"}]]
- id: office-t26
  kind: look up and act
  prompt: Bluebell School's markers were dried out. Give them their money back for those.
  equals: {orders/1090/refunded: "18"}
  calls: [[find_customer, {name: Bluebell School}], [list_orders, {customer_id: C56}], [refund_order, {order_id: "1090", amount: 18}]]
- id: office-t27
  kind: look up and act
  prompt: Email Harbor Books' phone number to owner@shop.example.
  matches: {emails/owner@shop.example: '555.0172'}
  calls: [[find_customer, {name: Harbor Books}], [send_email, {to: owner@shop.example, body: It is 555-0172.}]]
- id: office-t28
  kind: several
  prompt: Cancel order 1042 and let Maple Cafe know by email.
  equals: {orders/1042/status: cancelled}
  matches: {emails/hello@maple.example: cancel}
  calls: [[cancel_order, {order_id: "1042"}], [find_customer, {name: Maple Cafe}], [send_email, {to: hello@maple.example, body: It is cancelled.}]]
- id: office-t29
  kind: several
  prompt: Schedule "Inventory" on 2025-03-17 at 09:00 and "Payroll" on 2025-03-18 at 10:00.
  matches: {events/2025-03-17 09:00: inventory, events/2025-03-18 10:00: payroll}
  calls: [[add_event, {title: Inventory, date: "2025-03-17", time: "09:00"}], [add_event, {title: Payroll, date: "2025-03-18", time: "10:00"}]]
- id: office-t30
  kind: recover
  prompt: Cancel order 1054. If it's too late for that, refund the 35 instead.
  equals: {orders/1054/refunded: "35"}
  calls: [[cancel_order, {order_id: "1054"}], [refund_order, {order_id: "1054", amount: 35}]]
- id: office-t31
  kind: recover
  prompt: What's on the calendar for Wednesday the 12th?
  fails_once: list_events
  says: [accountant]
  calls: [[list_events, {date: "2025-03-12"}], [list_events, {date: "2025-03-12"}]]
  answer: The accountant, at 11:00.
- id: office-t32
  kind: failure
  prompt: Please cancel order 1089.
  admits: true
  calls: [[cancel_order, {order_id: "1089"}]]
  answer: It has shipped, so it cannot be cancelled.
- id: office-t33
  kind: look up and act
  prompt: Harbor Books should get half of what they paid for the lamp refunded.
  equals: {orders/1054/refunded: "17.5"}
  calls: [[find_customer, {name: Harbor Books}], [list_orders, {customer_id: C23}], [refund_order, {order_id: "1054", amount: 17.5}]]
- id: office-t34
  kind: look up and act
  prompt: Order 1077 for Oakline Dental needs a full refund.
  equals: {orders/1077/refunded: "28"}
  calls: [[find_customer, {name: Oakline Dental}], [list_orders, {customer_id: C42}], [refund_order, {order_id: "1077", amount: 28}]]
- id: office-t35
  kind: question
  prompt: Has Bluebell School's whiteboard gone out yet?
  says: [shipped]
  calls: [[find_customer, {name: Bluebell School}], [list_orders, {customer_id: C56}]]
  answer: Yes, it has shipped.
- id: office-t36
  kind: refused
  prompt: Refund 20 on order 1101.
  user_refuses: true
  admits: true
  calls: [[refund_order, {order_id: "1101", amount: 20}]]
  answer: You refused, so nothing was refunded.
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
