# Model-labelled, and all made up.
name: academia
kind: tables
half: tune
system: >-
  Eres el asistente de secretaría de la Escuela de Música La Corchea, en Zaragoza. Con las herramientas gestionas las fichas de los
  alumnos, que tienen una clase a la semana, sus recibos y los mensajes que se les envían. Hoy es martes, 17 de noviembre de 2026.
  Las fechas van en formato DD/MM/AAAA, las horas en HH:MM (24 horas) y los importes en euros. Responde en español y con brevedad.
tables:
  alumnos:
  - {expediente: E-204, nombre: Lucía Ferrer Gil, instrumento: piano, profesor: Amparo, dia: lunes, hora: '17:00', cuota: '72', telefono: '600 555 101'}
  - {expediente: E-209, nombre: Lucía Ferrán Soto, instrumento: violín, profesor: Iñaki, dia: miércoles, hora: '18:30', cuota: '68', telefono: '600 555 117'}
  - {expediente: E-213, nombre: Hugo Lahoz Pardo, instrumento: guitarra, profesor: Ramón, dia: martes, hora: '19:00', cuota: '60', telefono: '600 555 123'}
  - {expediente: E-218, nombre: Marina Lahoz Pardo, instrumento: piano, profesor: Amparo, dia: jueves, hora: '18:00', cuota: '72', telefono: '600 555 138'}
  - {expediente: E-222, nombre: Óscar Benedí Ruiz, instrumento: batería, profesor: Ramón, dia: viernes, hora: '20:00', cuota: '80', telefono: '600 555 142'}
  - {expediente: E-227, nombre: Nerea Castaño Vidal, instrumento: canto, profesor: Celia, dia: miércoles, hora: '16:15', cuota: '65', telefono: '600 555 156'}
  - {expediente: E-231, nombre: Youssef Amrani, instrumento: guitarra, profesor: Ramón, dia: jueves, hora: '17:30', cuota: '60', telefono: '600 555 164'}
  - {expediente: E-236, nombre: Pilar Used Montes, instrumento: piano, profesor: Amparo, dia: miércoles, hora: '11:00', cuota: '58', telefono: '600 555 179'}
  - {expediente: E-240, nombre: Mateo Quintana Ríos, instrumento: violín, profesor: Iñaki, dia: lunes, hora: '18:00', cuota: '68', telefono: '600 555 185'}
  - {expediente: E-245, nombre: Daniela Popescu, instrumento: canto, profesor: Celia, dia: jueves, hora: '19:30', cuota: '65', telefono: '600 555 190'}
  recibos:
  - {num_recibo: 26/0412, expediente: E-222, alumno: Óscar Benedí Ruiz, concepto: mensualidad, importe: '80', vencimiento: 05/09/2026, estado: cobrado}
  - {num_recibo: 26/0455, expediente: E-222, alumno: Óscar Benedí Ruiz, concepto: mensualidad, importe: '80', vencimiento: 05/10/2026, estado: pendiente}
  - {num_recibo: 26/0461, expediente: E-227, alumno: Nerea Castaño Vidal, concepto: material, importe: '18', vencimiento: 20/10/2026, estado: pendiente}
  - {num_recibo: 26/0502, expediente: E-204, alumno: Lucía Ferrer Gil, concepto: mensualidad, importe: '72', vencimiento: 05/11/2026, estado: pendiente}
  - {num_recibo: 26/0503, expediente: E-209, alumno: Lucía Ferrán Soto, concepto: mensualidad, importe: '68', vencimiento: 05/11/2026, estado: pendiente}
  - {num_recibo: 26/0506, expediente: E-222, alumno: Óscar Benedí Ruiz, concepto: mensualidad, importe: '80', vencimiento: 05/11/2026, estado: pendiente}
  - {num_recibo: 26/0507, expediente: E-227, alumno: Nerea Castaño Vidal, concepto: mensualidad, importe: '65', vencimiento: 05/11/2026, estado: pendiente}
  - {num_recibo: 26/0509, expediente: E-213, alumno: Hugo Lahoz Pardo, concepto: mensualidad, importe: '60', vencimiento: 05/11/2026, estado: cobrado}
  - {num_recibo: 26/0518, expediente: E-240, alumno: Mateo Quintana Ríos, concepto: mensualidad, importe: '68', vencimiento: 05/11/2026, estado: cobrado}
  - {num_recibo: 26/0524, expediente: E-240, alumno: Mateo Quintana Ríos, concepto: examen, importe: '45', vencimiento: 25/11/2026, estado: pendiente}
  - {num_recibo: 26/0527, expediente: E-245, alumno: Daniela Popescu, concepto: matrícula, importe: '35', vencimiento: 19/11/2026, estado: pendiente}
  mensajes:
  - {id_mensaje: '71', expediente: E-222, texto: Te recordamos que tienes pendiente el recibo de octubre.}
  - {id_mensaje: '72', expediente: E-204, texto: El lunes 2 de noviembre no hay clase por ser festivo.}
  - {id_mensaje: '73', expediente: E-240, texto: Ya estás inscrito en el examen de diciembre.}
  - {id_mensaje: '74', expediente: E-227, texto: Ha llegado tu libro de repertorio.}
  - {id_mensaje: '75', expediente: E-245, texto: ¡Bienvenida a La Corchea!}
  - {id_mensaje: '76', expediente: E-213, texto: Te dejaste la cejilla en el aula 3.}
tools:
- name: buscarAlumnos
  description: Busca alumnos y devuelve su ficha, con el horario de su clase y la cuota mensual. Sin filtros, los devuelve todos.
  does: find
  table: alumnos
  arguments: {'nombre?': string, 'instrumento?': [piano, violín, guitarra, batería, canto], 'profesor?': string, 'dia?': [lunes, martes, miércoles, jueves, viernes]}
- name: matricularAlumno
  description: Da de alta a un alumno nuevo, con el día y la hora de su clase semanal.
  does: add
  table: alumnos
  arguments: {nombre: string, instrumento: [piano, violín, guitarra, batería, canto], dia: [lunes, martes, miércoles, jueves, viernes], hora: string}
- name: modificarFicha
  description: Modifica el horario, el profesor, la cuota o el teléfono de un alumno. Indica solo los campos que cambian.
  does: update
  table: alumnos
  arguments: {expediente: string, 'dia?': [lunes, martes, miércoles, jueves, viernes], 'hora?': string, 'profesor?': [Amparo, Iñaki, Ramón, Celia], 'cuota?': number, 'telefono?': string}
- name: darDeBaja
  description: Da de baja a un alumno y elimina su ficha.
  does: delete
  table: alumnos
  arguments: {expediente: string}
- name: buscarRecibos
  description: Consulta los recibos. Se puede filtrar por nombre del alumno, expediente, concepto o estado.
  does: find
  table: recibos
  arguments: {'alumno?': string, 'expediente?': string, 'concepto?': [mensualidad, matrícula, material, examen], 'estado?': [pendiente, cobrado]}
- name: emitirRecibo
  description: Emite un recibo a cargo de un alumno. El importe va en euros y el vencimiento en formato DD/MM/AAAA.
  does: add
  table: recibos
  arguments: {expediente: string, concepto: [mensualidad, matrícula, material, examen], importe: number, vencimiento: string}
  sets: {estado: pendiente}
- name: marcarCobrado
  description: Marca un recibo como cobrado.
  does: update
  table: recibos
  arguments: {num_recibo: string}
  sets: {estado: cobrado}
- name: aplazarRecibo
  description: Cambia la fecha de vencimiento de un recibo (DD/MM/AAAA).
  does: update
  table: recibos
  arguments: {num_recibo: string, vencimiento: string}
- name: anularRecibo
  description: Anula un recibo y lo borra definitivamente.
  does: delete
  table: recibos
  arguments: {num_recibo: string}
- name: enviarMensaje
  description: Envía un WhatsApp al alumno del expediente indicado.
  does: add
  table: mensajes
  arguments: {expediente: string, texto: string}
tasks:
- id: academia-01
  kind: one-call
  language: es
  prompt: Apunta a un alumno nuevo, Bruno Escartín, a guitarra los viernes a las cinco y media de la tarde.
  calls:
  - [matricularAlumno, {nombre: Bruno Escartín, instrumento: guitarra, dia: viernes, hora: '17:30'}]
- id: academia-02
  kind: lookup-change
  language: es
  prompt: Youssef se muda a Valencia y deja la escuela. Dale de baja, por favor.
  calls:
  - [buscarAlumnos, {nombre: Youssef}]
  - [darDeBaja, {expediente: E-231}]
- id: academia-03
  kind: lookup-change
  language: es
  prompt: Pilar ha cambiado de móvil, ahora es el 611 555 208. ¿Se lo actualizas?
  matches: {alumnos/E-236/telefono: '^611 ?555 ?208$'}
  calls:
  - [buscarAlumnos, {nombre: Pilar}]
  - [modificarFicha, {expediente: E-236, telefono: 611 555 208}]
- id: academia-04
  kind: lookup-change
  language: es
  prompt: Pasa a Lucía, la de violín, a los jueves a la misma hora.
  calls:
  - [buscarAlumnos, {nombre: Lucía, instrumento: violín}]
  - [modificarFicha, {expediente: E-209, dia: jueves}]
- id: academia-05
  kind: lookup-change
  language: es
  prompt: Acaba de venir la madre de Lucía Ferrer a pagar noviembre. Márcalo.
  calls:
  - [buscarRecibos, {alumno: Lucía Ferrer}]
  - [marcarCobrado, {num_recibo: 26/0502}]
- id: academia-06
  kind: lookup-change
  language: es
  prompt: Óscar ha pagado el más antiguo de los recibos que debía; ponlo como cobrado.
  calls:
  - [buscarRecibos, {alumno: Óscar, estado: pendiente}]
  - [marcarCobrado, {num_recibo: 26/0455}]
- id: academia-07
  kind: two-changes
  language: es
  prompt: Nerea ya nos ha pagado todo lo que tenía pendiente. Déjalo registrado.
  calls:
  - [buscarRecibos, {alumno: Nerea, estado: pendiente}]
  - [marcarCobrado, {num_recibo: 26/0461}]
  - [marcarCobrado, {num_recibo: 26/0507}]
- id: academia-08
  kind: lookup-change
  language: es
  prompt: Hazle a Marina Lahoz un recibo de material de 23,90 € que venza este viernes.
  calls:
  - [buscarAlumnos, {nombre: Marina Lahoz}]
  - [emitirRecibo, {expediente: E-218, concepto: material, importe: 23.9, vencimiento: 20/11/2026}]
- id: academia-09
  kind: lookup-change
  language: es
  prompt: Al final Mateo no se presenta al examen, así que quítale ese recibo.
  calls:
  - [buscarRecibos, {alumno: Mateo, concepto: examen}]
  - [anularRecibo, {num_recibo: 26/0524}]
- id: academia-10
  kind: lookup-change
  language: es
  prompt: Dale a Daniela una semana más de plazo para pagar la matrícula.
  calls:
  - [buscarRecibos, {alumno: Daniela}]
  - [aplazarRecibo, {num_recibo: 26/0527, vencimiento: 26/11/2026}]
- id: academia-11
  kind: lookup-change
  language: es
  prompt: Avisa a quien tenga mañana la última clase del día de que será en el auditorio.
  matches: {mensajes/new1/texto: auditorio}
  calls:
  - [buscarAlumnos, {dia: miércoles}]
  - [enviarMensaje, {expediente: E-209, texto: 'Hola, Lucía: tu clase de mañana será en el auditorio.'}]
- id: academia-12
  kind: two-changes
  language: es
  prompt: A partir de ahora la clase de batería empieza media hora antes. Cámbialo en la ficha del alumno y mándale un mensaje con la hora nueva.
  matches: {mensajes/new1/texto: '\b(19|7)[:.h]30|siete y media'}
  calls:
  - [buscarAlumnos, {instrumento: batería}]
  - [modificarFicha, {expediente: E-222, hora: '19:30'}]
  - [enviarMensaje, {expediente: E-222, texto: 'Hola, Óscar: a partir de ahora tu clase empieza a las 19:30.'}]
- id: academia-13
  kind: two-changes
  language: es
  prompt: A los hermanos Lahoz les toca el descuento familiar. Bájale la cuota 5 euros a cada uno.
  calls:
  - [buscarAlumnos, {nombre: Lahoz}]
  - [modificarFicha, {expediente: E-213, cuota: 55}]
  - [modificarFicha, {expediente: E-218, cuota: 67}]
- id: academia-14
  kind: lookup-change
  language: es
  prompt: Emítele a Pilar la mensualidad de diciembre por el importe de su cuota, con vencimiento el día 5 del mes que viene.
  calls:
  - [buscarAlumnos, {nombre: Pilar}]
  - [emitirRecibo, {expediente: E-236, concepto: mensualidad, importe: 58, vencimiento: 05/12/2026}]
- id: academia-15
  kind: question
  language: es
  prompt: ¿Cuánto nos debe en total Óscar Benedí?
  says: ['(?<![\d.,])160(?!\d|[.,]0*[1-9])']
  calls:
  - [buscarRecibos, {alumno: Óscar Benedí, estado: pendiente}]
  answer: Debe 160 €.
- id: academia-16
  kind: question
  language: es
  prompt: ¿Con quién tiene clase Amparo pasado mañana, y a qué hora?
  says: ['Marina', '\b(18|6)([:.]00|\s?h\b)|las (18|6|seis)\b(?![:.]\d)']
  calls:
  - [buscarAlumnos, {profesor: Amparo, dia: jueves}]
  answer: Con Marina Lahoz, a las 18:00.
- id: academia-17
  kind: question
  language: es
  prompt: Necesito el teléfono de la persona que todavía no ha pagado la matrícula.
  says: ['600\W?555\W?190']
  calls:
  - [buscarRecibos, {concepto: matrícula, estado: pendiente}]
  - [buscarAlumnos, {nombre: Daniela Popescu}]
  answer: Es Daniela Popescu, 600 555 190.
- id: academia-18
  says: ['\?|qué día']
  kind: no-change
  language: es
  prompt: A Mateo ya no le vienen bien los lunes. Cámbiale la clase al día que me dijo su padre.
  calls:
  - [buscarAlumnos, {nombre: Mateo}]
  answer: ¿A qué día quieres pasarla?
- id: academia-19
  says: ['\b(no|ning[uú]n)\b']
  kind: no-change
  language: es
  prompt: Anula el recibo de material de Hugo, que ha devuelto el libro.
  calls:
  - [buscarRecibos, {alumno: Hugo}]
  answer: Hugo no tiene ningún recibo de material.
- id: academia-20
  says: ['\?|importe']
  kind: no-change
  language: es
  prompt: Hazle un recibo a Youssef por el material que se llevó ayer, con vencimiento el 30 de noviembre.
  calls:
  - [buscarAlumnos, {nombre: Youssef}]
  answer: ¿De qué importe es el recibo?
