# The shop in which every office task starts. All of it is made up.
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
