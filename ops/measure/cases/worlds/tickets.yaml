# Model-labelled, and all made up. Held back: do not read these tasks while tuning.
name: tickets
kind: tables
half: report
system: You work in the ticket system of a company's IT help desk. Use the tools to do what your colleague asks, then reply briefly.
tables:
  tickets:
  - {ticket_id: '4101', subject: Printer jams on floor 2, requester: Marta, status: open, priority: normal, agent_id: A3}
  - {ticket_id: '4102', subject: VPN drops every hour, requester: Jonas, status: open, priority: high, agent_id: A2}
  - {ticket_id: '4105', subject: Outlook calendar not syncing, requester: Priya, status: waiting, priority: normal, agent_id: A1}
  - {ticket_id: '4107', subject: Laptop battery swollen, requester: Theo, status: open, priority: normal, agent_id: none}
  - {ticket_id: '4108', subject: Printer toner low at reception, requester: Ines, status: open, priority: low, agent_id: none}
  - {ticket_id: '4110', subject: Payroll password reset, requester: Jonas, status: closed, priority: normal, agent_id: A1}
  - {ticket_id: '4113', subject: Projector flickers in room Cedar, requester: Kofi, status: open, priority: low, agent_id: A3}
  - {ticket_id: '4114', subject: Figma license request, requester: Priya, status: waiting, priority: low, agent_id: A4}
  - {ticket_id: '4116', subject: Wi-Fi weak in the warehouse, requester: Dmitri, status: open, priority: normal, agent_id: A5}
  - {ticket_id: '4119', subject: Headset microphone is silent, requester: Yuki, status: closed, priority: normal, agent_id: A3}
  - {ticket_id: '4120', subject: Dropbox folder access, requester: Amara, status: open, priority: normal, agent_id: A1}
  agents:
  - {agent_id: A1, name: Lena, team: accounts, phone_extension: '214'}
  - {agent_id: A2, name: Omar, team: network, phone_extension: '237'}
  - {agent_id: A3, name: Felix, team: hardware, phone_extension: '252'}
  - {agent_id: A4, name: Rosa, team: software, phone_extension: '268'}
  - {agent_id: A5, name: Nadia, team: network, phone_extension: '281'}
  notes:
  - {note_id: N1, ticket_id: '4101', text: 'Paper rollers cleaned, still jams.'}
  - {note_id: N2, ticket_id: '4102', text: Happens only from home.}
  - {note_id: N3, ticket_id: '4105', text: Asked for a screenshot.}
  - {note_id: N4, ticket_id: '4113', text: 'Replacement lamp ordered, order number 88317.'}
  - {note_id: N5, ticket_id: '4114', text: The vendor quotes 540 euros a year.}
  - {note_id: N6, ticket_id: '4119', text: Swapped the cable.}
tools:
- name: search_tickets
  description: Search tickets. The query is one keyword, a requester's name or a ticket id; leave it out to list all.
  does: find
  table: tickets
  arguments:
    query?: string
    status?: [open, waiting, closed]
- name: create_ticket
  description: Open a new ticket.
  does: add
  table: tickets
  arguments:
    subject: string
    requester: string
    priority: [low, normal, high, urgent]
  sets: {status: open, agent_id: none}
- name: set_ticket_status
  description: Change a ticket's status.
  does: update
  table: tickets
  arguments:
    ticket_id: string
    status: [open, waiting, closed]
- name: set_ticket_priority
  description: Change a ticket's priority.
  does: update
  table: tickets
  arguments:
    ticket_id: string
    priority: [low, normal, high, urgent]
- name: assign_ticket
  description: Assign a ticket to an agent, by the agent's id.
  does: update
  table: tickets
  arguments: {ticket_id: string, agent_id: string}
- name: list_agents
  description: List the help desk's agents. The query is a name, a team or an agent id; leave it out to list all.
  does: find
  table: agents
  arguments: {'query?': string}
- name: list_notes
  description: Read the notes on a ticket.
  does: find
  table: notes
  arguments: {ticket_id: string}
- name: add_note
  description: Add a note to a ticket.
  does: add
  table: notes
  arguments: {ticket_id: string, text: string}
tasks:
- id: tickets-01
  kind: one-call
  prompt: 4101 is sorted, you can close it.
  calls:
  - [set_ticket_status, {ticket_id: '4101', status: closed}]
- id: tickets-02
  kind: one-call
  prompt: Bump ticket 4120 up to high priority, please.
  calls:
  - [set_ticket_priority, {ticket_id: '4120', priority: high}]
- id: tickets-03
  kind: one-call
  prompt: 'Hugo just rang: his keyboard has stopped working. Can you open a ticket for him, normal priority?'
  matches: {tickets/new1/subject: keyboard}
  calls:
  - [create_ticket, {subject: Keyboard stopped working, requester: Hugo, priority: normal}]
- id: tickets-04
  kind: lookup-change
  prompt: The VPN problem is fixed now. Please close that ticket.
  calls:
  - [search_tickets, {query: VPN}]
  - [set_ticket_status, {ticket_id: '4102', status: closed}]
- id: tickets-05
  kind: lookup-change
  prompt: That swollen battery is a fire risk, make the ticket urgent.
  calls:
  - [search_tickets, {query: battery}]
  - [set_ticket_priority, {ticket_id: '4107', priority: urgent}]
- id: tickets-06
  kind: lookup-change
  prompt: Could you give the toner ticket to Felix?
  calls:
  - [search_tickets, {query: toner}]
  - [list_agents, {query: Felix}]
  - [assign_ticket, {ticket_id: '4108', agent_id: A3}]
- id: tickets-07
  kind: lookup-change
  prompt: Yuki says the mic has gone dead again. Reopen the old ticket, would you?
  calls:
  - [search_tickets, {query: Yuki}]
  - [set_ticket_status, {ticket_id: '4119', status: open}]
- id: tickets-08
  kind: lookup-change
  prompt: Put a note on the Wi-Fi ticket that the new access point is model AX340.
  matches: {notes/new1/text: 'AX.?340'}
  calls:
  - [search_tickets, {query: Wi-Fi}]
  - [add_note, {ticket_id: '4116', text: The new access point is model AX340.}]
- id: tickets-09
  kind: lookup-change
  prompt: Priya got back to us about her Outlook issue, so switch it from waiting to open.
  calls:
  - [search_tickets, {query: Outlook}]
  - [set_ticket_status, {ticket_id: '4105', status: open}]
- id: tickets-10
  kind: lookup-change
  prompt: Rosa is taking over ticket 4105, please reassign it.
  calls:
  - [list_agents, {query: Rosa}]
  - [assign_ticket, {ticket_id: '4105', agent_id: A4}]
- id: tickets-11
  kind: two-changes
  prompt: Amara's Dropbox request isn't pressing. Drop it to low priority and set it to waiting.
  calls:
  - [search_tickets, {query: Dropbox}]
  - [set_ticket_priority, {ticket_id: '4120', priority: low}]
  - [set_ticket_status, {ticket_id: '4120', status: waiting}]
- id: tickets-12
  kind: two-changes
  prompt: Both printers are working again, so close the two printer tickets.
  calls:
  - [search_tickets, {query: printer}]
  - [set_ticket_status, {ticket_id: '4101', status: closed}]
  - [set_ticket_status, {ticket_id: '4108', status: closed}]
- id: tickets-13
  kind: question
  prompt: What's the extension of whoever is handling Dmitri's ticket?
  says: ['(?<!\d)281(?!\d)']
  answer: 281 (Nadia).
  calls:
  - [search_tickets, {query: Dmitri}]
  - [list_agents, {query: A5}]
- id: tickets-14
  kind: question
  prompt: I think someone noted the vendor's quote on the Figma ticket. How much was it?
  says: ['(?<!\d)540(?!\d)']
  answer: 540 euros a year.
  calls:
  - [search_tickets, {query: Figma}]
  - [list_notes, {ticket_id: '4114'}]
- id: tickets-15
  kind: question
  prompt: Who reported the flickering projector?
  says: [Kofi]
  answer: Kofi.
  calls:
  - [search_tickets, {query: projector}]
- id: tickets-16
  kind: no-change
  prompt: If nobody has the projector ticket yet, give it to Nadia. If someone does, leave it and tell me their name.
  says: [Felix]
  answer: Felix has it, so I left it.
  calls:
  - [search_tickets, {query: projector}]
  - [list_agents, {query: A3}]
- id: tickets-01-it
  kind: one-call
  language: it
  prompt: Il 4101 è risolto, puoi chiuderlo.
  calls:
  - [set_ticket_status, {ticket_id: '4101', status: closed}]
- id: tickets-04-ja
  kind: lookup-change
  language: ja
  prompt: VPNの問題はもう解決しました。そのチケットをクローズしてください。
  calls:
  - [search_tickets, {query: VPN}]
  - [set_ticket_status, {ticket_id: '4102', status: closed}]
- id: tickets-06-fr
  kind: lookup-change
  language: fr
  prompt: Tu peux attribuer le ticket du toner à Felix ?
  calls:
  - [search_tickets, {query: toner}]
  - [list_agents, {query: Felix}]
  - [assign_ticket, {ticket_id: '4108', agent_id: A3}]
- id: tickets-08-de
  kind: lookup-change
  language: de
  prompt: Schreib bitte als Notiz ins Wi-Fi-Ticket, dass der neue Access Point das Modell AX340 ist.
  matches: {notes/new1/text: 'AX.?340'}
  calls:
  - [search_tickets, {query: Wi-Fi}]
  - [add_note, {ticket_id: '4116', text: The new access point is model AX340.}]
- id: tickets-09-ru
  kind: lookup-change
  language: ru
  prompt: Priya ответила по своей проблеме с Outlook, так что переведи эту заявку из ожидания в открытые.
  calls:
  - [search_tickets, {query: Outlook}]
  - [set_ticket_status, {ticket_id: '4105', status: open}]
- id: tickets-11-es
  kind: two-changes
  language: es
  prompt: La solicitud de Dropbox de Amara no corre prisa. Bájala a prioridad baja y ponla en espera.
  calls:
  - [search_tickets, {query: Dropbox}]
  - [set_ticket_priority, {ticket_id: '4120', priority: low}]
  - [set_ticket_status, {ticket_id: '4120', status: waiting}]
- id: tickets-13-zh
  kind: question
  language: zh
  prompt: 负责 Dmitri 那张工单的人，分机号是多少？
  says: ['(?<!\d)281(?!\d)']
  answer: 281 (Nadia).
  calls:
  - [search_tickets, {query: Dmitri}]
  - [list_agents, {query: A5}]
- id: tickets-14-pt
  kind: question
  language: pt
  prompt: Acho que alguém anotou o orçamento do fornecedor no ticket do Figma. De quanto era?
  says: ['(?<!\d)540(?!\d)']
  answer: 540 euros a year.
  calls:
  - [search_tickets, {query: Figma}]
  - [list_notes, {ticket_id: '4114'}]
