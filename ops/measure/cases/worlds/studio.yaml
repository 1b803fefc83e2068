# Model-labelled, and all made up.
name: studio
kind: tables
half: report
system: You are an assistant for a small team. Help the user with the tools you have. The date is Monday, 14 September 2026.
tables:
  people:
  - {handle: '@mbell', name: Marcus Bell, job: camera operator, email: marcus.b@example.com}
  - {handle: '@yuki_t', name: Yuki Tanabe, job: editor, email: ytanabe@example.org}
  - {handle: '@sofiar', name: Sofia Renner, job: producer, email: s.renner@example.org}
  - {handle: '@skaya', name: Sofia Kaya, job: sound recordist, email: kaya.sound@example.com}
  - {handle: '@dez', name: Desmond Achebe, job: colorist, email: d.achebe@example.com}
  - {handle: '@lmoreau', name: Lena Moreau, job: intern, email: lena.m04@example.org}
  channels:
  - {channel: general, topic: News for everyone}
  - {channel: cutting-room, topic: Editing and post-production}
  - {channel: kit, topic: Cameras and other equipment}
  - {channel: proj-heron, topic: The wetlands documentary}
  - {channel: proj-crumb, topic: The bakery commercial}
  shoots:
  - {shoot: Bakery commercial, date: '2026-09-17', call_time: '05:30', address: 18 Juniper Street}
  - {shoot: Mayor interview, date: '2026-09-22', call_time: '14:00', address: 2 Civic Plaza}
  - {shoot: Wetlands drone day, date: '2026-09-29', call_time: '06:45', address: 410 Levee Road}
  - {shoot: Jazz trio music video, date: '2026-10-08', call_time: '16:00', address: 77 Foundry Lane}
  catalog:
  - {sku: GT-220, item: Gaffer tape (black), price: '14.50', in_stock: '40'}
  - {sku: SD-128, item: Memory card 128 GB, price: '38', in_stock: '12'}
  - {sku: BT-970, item: Camera battery, price: '62', in_stock: '0'}
  - {sku: WS-015, item: Microphone windscreen, price: '21', in_stock: '7'}
  - {sku: HD-804, item: Portable hard drive 4 TB, price: '119', in_stock: '5'}
  - {sku: LW-033, item: Lens wipes, price: '6.25', in_stock: '85'}
  files:
  - filename: bakery-brief.md
    text: >-
      The client is Oakhill Bakery. They want a 45-second spot with warm light and no voice-over. All drafts go to their marketing
      lead, Greta Lindqvist, at g.lindqvist@example.com. The final cut is due on October 2, 2026. The music has yet to be chosen.
  - filename: wetlands-notes.md
    text: >-
      We scouted the marsh on September 3. The north boardwalk is the best place to launch the drone, and the gate code there is 5831.
      The warden, Abel Stroud, must be told before every visit. We still need a narrator; nobody has been approached so far.
  sites:
  - url: https://www.shortreel-festival.example/submit/
    text: >-
      Short Reel takes documentaries and fiction of up to 25 minutes. Submissions close on November 6, 2026, and the festival opens
      on February 11, 2027. The entry fee is 55 dollars. Send questions to programme.desk@example.org.
  messages:
  - {message_id: c1, channel: general, text: The office coffee machine works again.}
  invitations:
  - {invitation_id: i1, email: lena.m04@example.org, channel: general}
  mail:
  - {mail_id: e1, recipient: s.renner@example.org, message: The insurance papers have been signed.}
  orders:
  - {order_id: o1, sku: LW-033, quantity: '2'}
  taxis:
  - {taxi_id: x1, destination: 5 Harbor Way, date: '2026-09-08', pickup_time: '08:00'}
tools:
- name: search_people
  description: Look up team members by name or job. Returns everyone if no filter is given.
  does: find
  table: people
  arguments: {'name?': string, 'job?': string}
- name: get_channels
  description: Returns the team's chat channels and their topics.
  does: find
  table: channels
- name: get_shoot_schedule
  description: Returns the upcoming shoots.
  does: find
  table: shoots
- name: get_supply_catalog
  description: Returns the supplier's catalog, with prices in dollars and stock.
  does: find
  table: catalog
- name: open_file
  description: Returns the text of a file on the shared drive.
  does: find
  table: files
  arguments: {filename: string}
- name: fetch_url
  description: Returns the text of a website.
  does: find
  table: sites
  arguments: {url: string}
- name: send_channel_message
  description: Sends a message to a chat channel.
  does: add
  table: messages
  arguments: {channel: string, text: string}
- name: invite_to_channel
  description: Invites someone to a chat channel by their email address.
  does: add
  table: invitations
  arguments: {email: string, channel: string}
- name: send_mail
  description: Sends an email. The recipient is an email address.
  does: add
  table: mail
  arguments: {recipient: string, message: string}
- name: order_supplies
  description: Orders an item from the supplier by its SKU.
  does: add
  table: orders
  arguments: {sku: string, quantity: number}
- name: book_taxi
  description: Books a taxi from the office to a street address. Give the date as YYYY-MM-DD and the time as HH:MM (24-hour).
  does: add
  table: taxis
  arguments: {destination: string, date: string, pickup_time: string}
tasks:
- id: studio-01
  kind: one-call
  prompt: let everyone in the general channel know the office is closed Friday for painting
  matches: {messages/new1/channel: '^#?general$', messages/new1/text: 'closed'}
  calls:
  - [send_channel_message, {channel: general, text: The office is closed on Friday for painting.}]
- id: studio-02
  kind: one-call
  prompt: Invite noor.haddad@example.com to the cutting-room channel.
  matches: {invitations/new1/channel: '^#?cutting-room$'}
  calls:
  - [invite_to_channel, {email: noor.haddad@example.com, channel: cutting-room}]
- id: studio-03
  kind: one-call
  prompt: I need a cab to 96 Alder Avenue tomorrow at 9:15 am.
  matches: {taxis/new1/destination: '96 Alder Ave', taxis/new1/pickup_time: '^0?9:15(:00)?$'}
  calls:
  - [book_taxi, {destination: 96 Alder Avenue, date: '2026-09-15', pickup_time: '09:15'}]
- id: studio-04
  kind: one-call
  prompt: Write to rentals.desk@example.com and say we'll return the dolly on Wednesday.
  matches: {mail/new1/message: 'dolly.*wed|wed.*dolly'}
  calls:
  - [send_mail, {recipient: rentals.desk@example.com, message: We will return the dolly on Wednesday.}]
- id: studio-05
  kind: lookup-change
  prompt: We're out of gaffer tape. Order 6 rolls.
  calls:
  - [get_supply_catalog, {}]
  - [order_supplies, {sku: GT-220, quantity: 6}]
- id: studio-06
  kind: lookup-change
  prompt: Add Desmond to the proj-crumb channel, would you?
  matches: {invitations/new1/channel: '^#?proj-crumb$'}
  calls:
  - [search_people, {name: Desmond}]
  - [invite_to_channel, {email: d.achebe@example.com, channel: proj-crumb}]
- id: studio-07
  kind: lookup-change
  prompt: Post "Drone permit approved!" in the channel for the wetlands documentary.
  matches: {messages/new1/channel: '^#?proj-heron$', messages/new1/text: drone permit approved}
  calls:
  - [get_channels, {}]
  - [send_channel_message, {channel: proj-heron, text: 'Drone permit approved!'}]
- id: studio-08
  kind: lookup-change
  prompt: Book me a taxi to the mayor interview, pickup at 1 pm on the day of the shoot.
  matches: {taxis/new1/destination: '\b2 Civic Plaza', taxis/new1/pickup_time: '^13:00(:00)?$'}
  calls:
  - [get_shoot_schedule, {}]
  - [book_taxi, {destination: 2 Civic Plaza, date: '2026-09-22', pickup_time: '13:00'}]
- id: studio-09
  kind: lookup-change
  prompt: Email the client contact named in bakery-brief.md that the storyboard is ready for review.
  matches: {mail/new1/message: storyboard}
  calls:
  - [open_file, {filename: bakery-brief.md}]
  - [send_mail, {recipient: g.lindqvist@example.com, message: The storyboard is ready for review.}]
- id: studio-10
  kind: lookup-change
  prompt: Find the submission deadline on shortreel-festival.example/submit and post it in the general channel.
  matches: {messages/new1/channel: '^#?general$', messages/new1/text: 'Nov\w*\.? 0?6(th)?\b|\b0?6(th)?( of)? Nov|2026-11-06|11/0?6'}
  calls:
  - [fetch_url, {url: shortreel-festival.example/submit}]
  - [send_channel_message, {channel: general, text: 'Short Reel submissions close on November 6, 2026.'}]
- id: studio-11
  kind: lookup-change
  prompt: Email Sofia (the sound one, not the producer) to bring a spare boom pole on Thursday.
  matches: {mail/new1/message: boom}
  calls:
  - [search_people, {name: Sofia}]
  - [send_mail, {recipient: kaya.sound@example.com, message: Please bring a spare boom pole on Thursday.}]
- id: studio-12
  kind: lookup-change
  prompt: If the portable hard drives are under $150 each, get us two.
  calls:
  - [get_supply_catalog, {}]
  - [order_supplies, {sku: HD-804, quantity: 2}]
- id: studio-13
  kind: two-changes
  prompt: Order 4 memory cards and mention in the kit channel that they're on the way.
  matches: {messages/new1/channel: '^#?kit$', messages/new1/text: card}
  calls:
  - [get_supply_catalog, {}]
  - [order_supplies, {sku: SD-128, quantity: 4}]
  - [send_channel_message, {channel: kit, text: Four memory cards are on the way.}]
- id: studio-14
  kind: two-changes
  prompt: Ravi starts today. Invite him (ravi.menon@example.org) to the general channel and post a welcome for him there.
  matches: {invitations/new1/channel: '^#?general$', messages/new1/channel: '^#?general$', messages/new1/text: ravi}
  calls:
  - [invite_to_channel, {email: ravi.menon@example.org, channel: general}]
  - [send_channel_message, {channel: general, text: 'Welcome to the team, Ravi!'}]
- id: studio-15
  kind: question
  prompt: What's the call time for the drone day?
  says: ['\b0?6[:.]45']
  calls:
  - [get_shoot_schedule, {}]
  answer: It is 06:45, on September 29.
- id: studio-16
  kind: question
  prompt: What was the gate code again? It should be in wetlands-notes.md
  says: ['\b5831\b']
  calls:
  - [open_file, {filename: wetlands-notes.md}]
  answer: The gate code is 5831.
- id: studio-17
  kind: question
  prompt: How much would three microphone windscreens cost us? Don't order yet.
  says: ['\b63\b']
  calls:
  - [get_supply_catalog, {}]
  answer: They would cost $63.
- id: studio-18
  kind: no-change
  prompt: Book a taxi to my dentist's for 3 pm on Wednesday.
  says: ['\?|n[''’]t\b|\b(no|not|cannot|unable|need|provide|tell me|let me know|missing)\b']
  answer: What is your dentist's address?
- id: studio-19
  kind: no-change
  prompt: Invite Patrick from our team to the kit channel.
  says: ['\?|n[''’]t\b|\b(no|not|nobody|cannot|unable|need|provide|missing)\b']
  calls:
  - [search_people, {}]
  answer: There is no Patrick on the team.
- id: studio-20
  kind: no-change
  prompt: Order 3 camera batteries, but only if the supplier has them in stock.
  says: ['out of stock|sold out|unavailable|n[''’]t\b|\b(no|not|none|nothing|zero|0|cannot|unable)\b']
  calls:
  - [get_supply_catalog, {}]
  answer: They are out of stock, so I ordered none.
