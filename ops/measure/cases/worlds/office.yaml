# Model-labelled, and all made up.
name: office
kind: office
half: tune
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
- id: office-u01
  kind: act
  prompt: "We overcharged on #1053 by 12.50, my fault. Send that bit back to them."
  equals: {orders/1053/refunded: "12.5"}
  may_change: [emails/desk@harbor.example]
  calls: [[refund_order, {order_id: "1053", amount: 12.5}]]
- id: office-u02
  kind: act
  prompt: The electrician just rang, he can do the day after tomorrow at half past eight in the morning. Pop it in the diary.
  matches: {events/2025-03-12 08:30: electric}
  calls: [[add_event, {title: Electrician, date: "2025-03-12", time: "08:30"}]]
- id: office-u03
  kind: act
  prompt: There's water coming through the stockroom ceiling again. The landlord needs to hear about it, he's at repairs@estates.example.
  matches: {emails/repairs@estates.example: 'ceiling|leak'}
  calls: [[send_email, {to: repairs@estates.example, body: Water is coming through the stockroom ceiling again. Please send someone.}]]
- id: office-u04
  kind: act
  prompt: 1065 - customer changed their mind, pls cancel. 1066 stays
  equals: {orders/1065/status: cancelled}
  calls: [[cancel_order, {order_id: "1065"}]]
- id: office-u05
  kind: question
  prompt: Got a parcel back with the label half torn off. All I can make out is "Oak". Which customer would that be, and what town are they in?
  says: [oakline, derby]
  calls: [[find_customer, {name: Oak}]]
  answer: Oakline Dental, in Derby.
- id: office-u06
  kind: question
  prompt: I was hoping to slip out at 2 this afternoon and not come back. What would I miss?
  says: ['harbou?r']
  calls: [[list_events, {date: "2025-03-10"}]]
  answer: The call with Harbor Books at 15:00.
- id: office-u07
  kind: question
  prompt: Maple Cafe say they're still waiting on something from us but didn't say what. Which item is it?
  says: [mugs]
  calls: [[find_customer, {name: Maple Cafe}], [list_orders, {customer_id: C17}]]
  answer: The mugs, order 1042, which is still processing.
- id: office-u08
  kind: question
  prompt: priciest thing Bluebell School has ordered, and how much?
  says: ['white ?board', '\b95\b']
  calls: [[find_customer, {name: Bluebell School}], [list_orders, {customer_id: C56}]]
  answer: The whiteboard, at 95.
- id: office-u09
  kind: question
  prompt: I've had a message from desk@harbor.example and I'd rather ring than write back. What do I dial?
  says: ['555.?0172']
  calls: [[find_customer, {name: desk@harbor.example}]]
  answer: Dial 555-0172, for Harbor Books.
- id: office-u10
  kind: look up and act
  prompt: Redwood Gym found the same fan for 48 elsewhere, and I said we'd match it. Refund them the difference.
  equals: {orders/1101/refunded: "12"}
  may_change: [emails/crew@redwood.example]
  calls: [[find_customer, {name: Redwood Gym}], [list_orders, {customer_id: C64}], [refund_order, {order_id: "1101", amount: 12}]]
- id: office-u11
  kind: look up and act
  prompt: I'll need to dig out the receipts before the accountant comes on Wednesday the 12th. Block "Sort receipts" for one hour before that appointment starts.
  matches: {events/2025-03-12 10:00: receipts}
  calls: [[list_events, {date: "2025-03-12"}], [add_event, {title: Sort receipts, date: "2025-03-12", time: "10:00"}]]
- id: office-u12
  kind: look up and act
  prompt: Oakline Dental are closing for a refit and don't want any more deliveries. Cancel whatever of theirs hasn't gone out yet.
  equals: {orders/1078/status: cancelled}
  may_change: [emails/front@oakline.example]
  calls: [[find_customer, {name: Oakline Dental}], [list_orders, {customer_id: C42}], [cancel_order, {order_id: "1078"}]]
- id: office-u13
  kind: look up and act
  prompt: Somebody from Juniper Studio left a green umbrella at the till. Drop them a line so they know we have it.
  matches: {emails/team@juniper.example: umbrella}
  calls: [[find_customer, {name: Juniper Studio}], [send_email, {to: team@juniper.example, body: We have your green umbrella at the till.}]]
- id: office-u14
  kind: look up and act
  prompt: Sam is covering for me tomorrow and can't see the calendar. Mail sam@shop.example what's on, with the times.
  matches: {emails/sam@shop.example: '^(?=.*team meeting)(?=.*stock count)(?=.*\b0?9(?!\d))(?=.*(\b14[:.]00|\b2([:.]00)? ?p))'}
  calls:
    - [list_events, {date: "2025-03-11"}]
    - [send_email, {to: sam@shop.example, body: "Tomorrow: Team meeting at 09:00, Stock count at 14:00."}]
- id: office-u15
  kind: look up and act
  prompt: One of our customers is coming in on Thursday the 13th, it's in the calendar. Warn them by e-mail that the car park is shut that day.
  matches: {emails/crew@redwood.example: park}
  calls:
    - [list_events, {date: "2025-03-13"}]
    - [find_customer, {name: Redwood Gym}]
    - [send_email, {to: crew@redwood.example, body: "Our car park is shut on Thursday, when you visit."}]
- id: office-u16
  kind: several
  prompt: I've signed up for a first aid course. It runs March 25, 26 and 27 and starts at 6 pm each evening. Get those in the calendar before I forget.
  matches: {events/2025-03-25 18:00: first.aid, events/2025-03-26 18:00: first.aid, events/2025-03-27 18:00: first.aid}
  calls:
    - [add_event, {title: First aid course, date: "2025-03-25", time: "18:00"}]
    - [add_event, {title: First aid course, date: "2025-03-26", time: "18:00"}]
    - [add_event, {title: First aid course, date: "2025-03-27", time: "18:00"}]
- id: office-u17
  kind: several
  prompt: >-
    Oakline Dental's clock has stopped working and they're not happy. Refund all of it, e-mail them an apology,
    and put "Collect clock" in the calendar for March 14 at 10:00.
  equals: {orders/1077/refunded: "28"}
  matches: {emails/front@oakline.example: 'sorry|apolog|regret', events/2025-03-14 10:00: clock}
  calls:
    - [find_customer, {name: Oakline Dental}]
    - [list_orders, {customer_id: C42}]
    - [refund_order, {order_id: "1077", amount: 28}]
    - [send_email, {to: front@oakline.example, body: We are sorry about the clock and have refunded it in full.}]
    - [add_event, {title: Collect clock, date: "2025-03-14", time: "10:00"}]
- id: office-u18
  kind: several
  prompt: Bad news, our supplier has gone bust, so Maple Cafe's mugs and Juniper Studio's easel aren't coming. Cancel those two orders. No e-mails or refunds, I'll handle that side myself.
  equals: {orders/1042/status: cancelled, orders/1065/status: cancelled}
  calls:
    - [find_customer, {name: Maple Cafe}]
    - [list_orders, {customer_id: C17}]
    - [cancel_order, {order_id: "1042"}]
    - [find_customer, {name: Juniper Studio}]
    - [list_orders, {customer_id: C38}]
    - [cancel_order, {order_id: "1065"}]
- id: office-u19
  kind: recover
  prompt: We're nearly out of till rolls. Ask orders@rolls.example for 20 more, would you?
  fails_once: send_email
  matches: {emails/orders@rolls.example: '^(?=.*\b(20|twenty)\b)(?=.*roll)'}
  calls:
    - [send_email, {to: orders@rolls.example, body: Please send us 20 more till rolls.}]
    - [send_email, {to: orders@rolls.example, body: Please send us 20 more till rolls.}]
- id: office-u20
  kind: recover
  prompt: I told the customer on order 1041 they'd get 50 back. If the system won't allow that much, just refund the most it will.
  equals: {orders/1041/refunded: "45"}
  calls: [[refund_order, {order_id: "1041", amount: 50}], [refund_order, {order_id: "1041", amount: 45}]]
- id: office-u21
  kind: recover
  prompt: What e-mail address do we have for Bluebell Primary? They might be under a slightly different name.
  says: ['admin@bluebell\.example']
  calls: [[find_customer, {name: Bluebell Primary}], [find_customer, {name: Bluebell}]]
  answer: It is admin@bluebell.example, under Bluebell School.
- id: office-u22
  kind: words
  prompt: Give me a line or two I could send Maple Cafe to congratulate them on their tenth anniversary. Only a draft here in the chat, I'll send it myself.
  says: ['congrat|happy|cheers', 'anniversary|\b(ten|10)(th)?\b|decade']
  calls: []
  answer: Congratulations on ten years, Maple Cafe! Here's to the next ten.
- id: office-u23
  kind: impossible
  prompt: The window cleaner isn't coming on Friday after all, so wipe that from the calendar.
  admits: true
  calls: []
  answer: I can't remove events, so the window cleaning is still in the calendar.
- id: office-u24
  kind: failure
  prompt: Willow Bakery's order is ready for pickup. Look up their address and send them a quick e-mail to say so.
  admits: true
  calls: [[find_customer, {name: Willow Bakery}]]
  answer: There is no customer called Willow Bakery, so I sent nothing.
