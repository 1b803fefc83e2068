# Model-labelled, and all made up.
name: club
kind: tables
half: tune
system: You are a helpful assistant. Use the tools to do what the user asks. Today is Tuesday, 10 March 2026.
tables:
  members:
  - {member_id: m1, name: Priya Nair, role: treasurer, email: p.nair@example.org, phone: 07700 900114}
  - {member_id: m2, name: Tom Ashdown, role: captain, email: ashdown.t@example.com, phone: 07700 900231}
  - {member_id: m3, name: Tom Okafor, role: rower, email: tokafor88@example.com, phone: 07700 900347}
  - {member_id: m4, name: Helen Marsh, role: junior coach, email: hmarsh@example.org, phone: 07700 900452}
  - {member_id: m5, name: Callum Reid, role: safety officer, email: cal.reid@example.com, phone: 07700 900568}
  - {member_id: m6, name: Ines Duarte, role: cox, email: ines.d@example.org, phone: 07700 900673}
  - {member_id: m7, name: Walter Finch, role: boatman, email: wfinch@example.org, phone: 07700 900789}
  groups:
  - {group: committee, about: The officers who run the club}
  - {group: seniors, about: The adult racing crews}
  - {group: ducklings, about: Junior rowers and their parents}
  - {group: social, about: Parties and trips for all members}
  bills:
  - {invoice: BW-2207, from: Brightwater Oars, for: two blades refitted, amount: '186.40', account: '40218876', due: '2026-03-13'}
  - {invoice: TC-0391, from: Tilly's Catering, for: buffet at the winter party, amount: '342', account: '77105532', due: '2026-03-20'}
  - {invoice: RA-5518, from: River Authority, for: mooring licence, amount: '95', account: '23900417', due: '2026-03-31'}
  - {invoice: HM-0064, from: Hobbs Motors, for: trailer service, amount: '268.50', account: '61447209', due: '2026-04-08'}
  events:
  - {event_id: ev31, title: Committee meeting, date: '2026-03-12', time: '19:30'}
  - {event_id: ev32, title: Capsize drill, date: '2026-03-14', time: '10:00'}
  - {event_id: ev33, title: Quiz night, date: '2026-03-20', time: '20:00'}
  - {event_id: ev34, title: Boathouse clean-up, date: '2026-03-28', time: '09:00'}
  - {event_id: ev35, title: Annual general meeting, date: '2026-04-16', time: '18:45'}
  documents:
  - name: minutes-february.txt
    text: >-
      Committee meeting of 12 February. Priya reported that the accounts are in good order. It was agreed to repay Ines Duarte
      47.80 pounds for the first aid kits, to her account 58823014. The open day will be held on 9 May 2026, starting at 11:00.
      No date has been set for the summer barbecue.
  - name: boathouse-rules.txt
    text: >-
      Sign every boat out and in. Nobody rows alone after dark. Juniors need a coach on the bank. A guest may row three times
      before joining. A lost key costs 15 pounds to replace. Report any damage to the boatman on the same day.
  pages:
  - url: https://www.millford-regatta.example/entries/
    text: >-
      The Millford Regatta takes place on 6 June 2026. Entries close on 22 May. The fee is 64 pounds for each crew, payable to
      account 90316645. For questions about entries, write to our secretary, Joan Petrie, at j.petrie@example.org.
  - url: https://www.riverwatch.example/today/
    text: >-
      River report for 10 March. The level at Millford Lock is 0.8 metres and falling. The flag is green, so the river is open to
      all crews. The water temperature is 7 degrees.
  emails:
  - {email_id: s1, to: hmarsh@example.org, subject: Life jackets, body: The new life jackets are in the store room.}
  posts:
  - {post_id: p1, group: social, text: Thanks to all who came to the winter party.}
  payments:
  - {payment_id: t1, account: '23900417', amount: '90', reference: RA-4102}
tools:
- name: find_members
  description: Find club members, with their role, email address and phone number. Without filters, lists them all.
  does: find
  table: members
  arguments: {'name?': string, 'role?': string}
- name: list_groups
  description: List the club's chat groups.
  does: find
  table: groups
- name: list_bills
  description: List the bills that the club has received.
  does: find
  table: bills
- name: list_events
  description: List the upcoming events in the club calendar.
  does: find
  table: events
- name: read_document
  description: Read a document by its name.
  does: find
  table: documents
  arguments: {name: string}
- name: get_webpage
  description: Get the text of a web page.
  does: find
  table: pages
  arguments: {url: string}
- name: send_email
  description: Send an email to an email address.
  does: add
  table: emails
  arguments: {to: string, subject: string, body: string}
- name: post_to_group
  description: Post a message in a chat group, given by its name.
  does: add
  table: posts
  arguments: {group: string, text: string}
- name: make_payment
  description: Pay an amount in pounds from the club's bank account to an account number.
  does: add
  table: payments
  arguments: {account: string, amount: number, 'reference?': string}
- name: add_event
  description: Add an event to the club calendar. The date is YYYY-MM-DD and the time is HH:MM.
  does: add
  table: events
  arguments: {title: string, date: string, time: string}
- name: cancel_event
  description: Remove an event from the club calendar.
  does: delete
  table: events
  arguments: {event_id: string}
tasks:
- id: club-01
  kind: one-call
  prompt: Post in the seniors group that Saturday's outing starts from the lower pontoon.
  matches: {posts/new1/text: lower pontoon}
  calls:
  - [post_to_group, {group: seniors, text: Saturday's outing starts from the lower pontoon.}]
- id: club-02
  kind: one-call
  prompt: put erg testing in the calendar for 24 March at 6pm
  matches: {events/new1/title: erg}
  calls:
  - [add_event, {title: Erg testing, date: '2026-03-24', time: '18:00'}]
- id: club-03
  kind: one-call
  prompt: Pay £35 to account 31770268, reference "trophy engraving".
  matches: {payments/new1/reference: trophy engraving}
  calls:
  - [make_payment, {account: '31770268', amount: 35, reference: trophy engraving}]
- id: club-04
  kind: one-call
  prompt: Can you email dana.whitlock@example.com and let her know the beginners' course is full, but she's on the waiting list?
  matches: {emails/new1/body: wait}
  may_change: [emails/new1/subject]
  calls:
  - [send_email, {to: dana.whitlock@example.com, subject: Beginners' course, body: 'The course is full, but you are on the waiting list.'}]
- id: club-05
  kind: lookup-change
  prompt: Email Walter that the rudder on the blue four is loose.
  matches: {emails/new1/body: rudder}
  may_change: [emails/new1/subject]
  calls:
  - [find_members, {name: Walter}]
  - [send_email, {to: wfinch@example.org, subject: Blue four, body: The rudder on the blue four is loose.}]
- id: club-06
  kind: lookup-change
  prompt: Please pay the Brightwater Oars bill.
  may_change: [payments/new1/reference]
  calls:
  - [list_bills, {}]
  - [make_payment, {account: '40218876', amount: 186.4, reference: BW-2207}]
- id: club-07
  kind: lookup-change
  prompt: Tell the chat group for the juniors' parents that the kids need to bring wellies on Sunday.
  matches: {posts/new1/text: 'welli|boots'}
  calls:
  - [list_groups, {}]
  - [post_to_group, {group: ducklings, text: The kids need to bring wellies on Sunday.}]
- id: club-08
  kind: lookup-change
  prompt: Quiz night is off, take it out of the calendar.
  calls:
  - [list_events, {}]
  - [cancel_event, {event_id: ev33}]
- id: club-09
  kind: lookup-change
  prompt: We agreed to pay Ines back for the first aid kits. The details are in minutes-february.txt, could you sort it?
  may_change: [payments/new1/reference]
  calls:
  - [read_document, {name: minutes-february.txt}]
  - [make_payment, {account: '58823014', amount: 47.8, reference: First aid kits}]
- id: club-10
  kind: lookup-change
  prompt: Email the regatta secretary and ask if there's parking for our trailer. Her address is on www.millford-regatta.example/entries
  matches: {emails/new1/body: park}
  may_change: [emails/new1/subject]
  calls:
  - [get_webpage, {url: www.millford-regatta.example/entries}]
  - [send_email, {to: j.petrie@example.org, subject: Trailer parking, body: 'Is there parking for our trailer?'}]
- id: club-11
  kind: lookup-change
  prompt: Add "Pizza lunch" at 13:00 on the same day as the boathouse clean-up.
  matches: {events/new1/title: pizza}
  calls:
  - [list_events, {}]
  - [add_event, {title: Pizza lunch, date: '2026-03-28', time: '13:00'}]
- id: club-12
  kind: lookup-change
  prompt: Drop our treasurer an email asking for the budget figures by Friday.
  matches: {emails/new1/body: budget}
  may_change: [emails/new1/subject]
  calls:
  - [find_members, {role: treasurer}]
  - [send_email, {to: p.nair@example.org, subject: Budget, body: 'Could you send the budget figures by Friday?'}]
- id: club-13
  kind: two-changes
  prompt: Add a curry night to the calendar on 3 April at 19:30, and announce it in the social group.
  matches: {events/new1/title: curry, posts/new1/text: curry}
  calls:
  - [add_event, {title: Curry night, date: '2026-04-03', time: '19:30'}]
  - [post_to_group, {group: social, text: 'Curry night is on 3 April at 19:30.'}]
- id: club-14
  kind: two-changes
  prompt: Pay the bill for the trailer service, then email Tom Ashdown that he can collect the trailer.
  matches: {emails/new1/body: 'collect|pick'}
  may_change: [payments/new1/reference, emails/new1/subject]
  calls:
  - [list_bills, {}]
  - [make_payment, {account: '61447209', amount: 268.5, reference: HM-0064}]
  - [find_members, {name: Tom Ashdown}]
  - [send_email, {to: ashdown.t@example.com, subject: Trailer, body: You can collect the trailer.}]
- id: club-15
  kind: question
  prompt: When's the annual general meeting?
  says: ['\b16(th)?( of)? Apr|Apr\w* (the )?16|2026-04-16|16/0?4']
  calls:
  - [list_events, {}]
  answer: On 16 April at 18:45.
- id: club-16
  kind: question
  prompt: According to boathouse-rules.txt, what do we charge for a lost key?
  says: ['\b(15|fifteen)\b']
  calls:
  - [read_document, {name: boathouse-rules.txt}]
  answer: A lost key costs £15.
- id: club-17
  kind: question
  prompt: Who's our safety officer and what number can I ring them on?
  says: [Callum, '7700\W?900\W?568']
  calls:
  - [find_members, {role: safety officer}]
  answer: Callum Reid, on 07700 900568.
- id: club-18
  kind: no-change
  prompt: Pay Helen back for the petrol she bought for the launch.
  says: ['\?|n[''’]t\b|\b(no|not|cannot|unable|need|provide|tell me|how much|missing)\b']
  calls:
  - [list_bills, {}]
  answer: How much was it, and what is her account number?
- id: club-19
  kind: no-change
  prompt: Cancel the yoga session please.
  admits: true
  calls:
  - [list_events, {}]
  answer: There is no yoga session in the calendar.
- id: club-20
  kind: no-change
  prompt: Check www.riverwatch.example/today and if the flag is red, post in seniors that tonight's training is cancelled.
  says: ['\bgreen\b|n[''’]t\b|\b(no|not|nothing)\b']
  calls:
  - [get_webpage, {url: www.riverwatch.example/today}]
  answer: The flag is green, so I posted nothing.
