# Model-labelled, and all made up.
name: pousada
kind: tables
half: tune
system: Você é o assistente da recepção da Pousada Maré Mansa e cuida das reservas, das contas e das mensagens aos hóspedes usando as ferramentas. Hoje é quarta-feira, 13 de maio de 2026. Nas ferramentas, as datas vão no formato AAAA-MM-DD e os valores são em reais.
tables:
  reservas:
  - {id_reserva: '3107', hospede: Helena Vasconcelos, celular: '21955500141', quarto: Ipê, entrada: '2026-05-09', saida: '2026-05-13', pessoas: '2', situacao: hospedado}
  - {id_reserva: '3112', hospede: Marcos Teixeira, celular: '11955500172', quarto: Jatobá, entrada: '2026-05-11', saida: '2026-05-15', pessoas: '1', situacao: hospedado}
  - {id_reserva: '3118', hospede: Luana Prado, celular: '31955500118', quarto: Aroeira, entrada: '2026-05-10', saida: '2026-05-16', pessoas: '3', situacao: hospedado}
  - {id_reserva: '3121', hospede: Otávio Brandão, celular: '41955500165', quarto: Manacá, entrada: '2026-05-13', saida: '2026-05-17', pessoas: '2', situacao: confirmada}
  - {id_reserva: '3126', hospede: Beatriz Nogueira, celular: '19955500193', quarto: Jatobá, entrada: '2026-07-10', saida: '2026-07-14', pessoas: '2', situacao: confirmada}
  - {id_reserva: '3130', hospede: Márcia Teixeira, celular: '27955500127', quarto: Ipê, entrada: '2026-05-14', saida: '2026-05-18', pessoas: '2', situacao: confirmada}
  - {id_reserva: '3134', hospede: Rafael Siqueira, celular: '61955500184', quarto: Jatobá, entrada: '2026-05-22', saida: '2026-05-24', pessoas: '2', situacao: pendente}
  - {id_reserva: '3139', hospede: Beatriz Nogueira, celular: '19955500193', quarto: Aroeira, entrada: '2026-06-04', saida: '2026-06-07', pessoas: '2', situacao: confirmada}
  - {id_reserva: '3143', hospede: Rafael Coutinho, celular: '48955500156', quarto: Manacá, entrada: '2026-05-29', saida: '2026-05-31', pessoas: '2', situacao: pendente}
  - {id_reserva: '3148', hospede: Denise Albuquerque, celular: '81955500139', quarto: Ipê, entrada: '2026-06-11', saida: '2026-06-14', pessoas: '1', situacao: confirmada}
  consumos:
  - {id_consumo: C41, id_reserva: '3107', categoria: restaurante, valor: '96', data: '2026-05-09'}
  - {id_consumo: C44, id_reserva: '3118', categoria: frigobar, valor: '18', data: '2026-05-10'}
  - {id_consumo: C47, id_reserva: '3107', categoria: passeio, valor: '180', data: '2026-05-10'}
  - {id_consumo: C52, id_reserva: '3112', categoria: lavanderia, valor: '35', data: '2026-05-11'}
  - {id_consumo: C55, id_reserva: '3118', categoria: restaurante, valor: '142', data: '2026-05-11'}
  - {id_consumo: C58, id_reserva: '3112', categoria: restaurante, valor: '74', data: '2026-05-12'}
  - {id_consumo: C61, id_reserva: '3107', categoria: frigobar, valor: '27', data: '2026-05-12'}
  - {id_consumo: C63, id_reserva: '3118', categoria: frigobar, valor: '24', data: '2026-05-12'}
  - {id_consumo: C66, id_reserva: '3112', categoria: lavanderia, valor: '40', data: '2026-05-12'}
  mensagens:
  - {id_mensagem: M1, celular: '21955500141', texto: Sua reserva está confirmada. Boa viagem!}
  - {id_mensagem: M2, celular: '11955500172', texto: O estacionamento fica nos fundos da pousada.}
  - {id_mensagem: M3, celular: '31955500118', texto: A cama extra já está no quarto.}
  - {id_mensagem: M4, celular: '61955500184', texto: Aguardamos o sinal para confirmar a reserva.}
  - {id_mensagem: M5, celular: '48955500156', texto: Aguardamos o sinal para confirmar a reserva.}
  - {id_mensagem: M6, celular: '81955500139', texto: Recebemos o seu Pix. Até junho!}
tools:
- name: buscar_reservas
  description: Busca reservas por hóspede, quarto, data de entrada, data de saída ou situação. Sem filtros, lista todas.
  does: find
  table: reservas
  arguments: {'hospede?': string, 'quarto?': [Ipê, Jatobá, Aroeira, Manacá], 'entrada?': string, 'saida?': string, 'situacao?': [pendente, confirmada, hospedado, encerrada]}
- name: criar_reserva
  description: Cria uma reserva nova, que fica pendente até o pagamento do sinal.
  does: add
  table: reservas
  arguments: {hospede: string, quarto: [Ipê, Jatobá, Aroeira, Manacá], entrada: string, saida: string, pessoas: number}
  sets: {situacao: pendente}
- name: alterar_reserva
  description: Altera o quarto, as datas, o número de pessoas ou o celular de uma reserva.
  does: update
  table: reservas
  arguments: {id_reserva: string, 'quarto?': [Ipê, Jatobá, Aroeira, Manacá], 'entrada?': string, 'saida?': string, 'pessoas?': number, 'celular?': string}
- name: mudar_situacao
  description: Muda a situação da reserva. Use confirmada quando o sinal for pago, hospedado no check-in e encerrada no check-out.
  does: update
  table: reservas
  arguments: {id_reserva: string, situacao: [pendente, confirmada, hospedado, encerrada]}
- name: cancelar_reserva
  description: Cancela uma reserva e libera o quarto.
  does: delete
  table: reservas
  arguments: {id_reserva: string}
- name: listar_consumos
  description: Lista os consumos lançados nas contas dos hóspedes.
  does: find
  table: consumos
  arguments: {'id_reserva?': string, 'categoria?': [frigobar, restaurante, lavanderia, passeio], 'data?': string}
- name: lancar_consumo
  description: Lança uma cobrança, em reais, na conta de uma reserva, com a data de hoje.
  does: add
  table: consumos
  arguments: {id_reserva: string, categoria: [frigobar, restaurante, lavanderia, passeio], valor: number}
  sets: {data: '2026-05-13'}
- name: estornar_consumo
  description: Remove da conta um consumo lançado.
  does: delete
  table: consumos
  arguments: {id_consumo: string}
- name: enviar_whatsapp
  description: Envia uma mensagem de WhatsApp para um celular (só os dígitos, com DDD).
  does: add
  table: mensagens
  arguments: {celular: string, texto: string}
tasks:
- id: pousada-01
  kind: lookup-change
  language: pt
  prompt: O seu Otávio acabou de chegar, pode fazer o check-in dele.
  calls:
  - [buscar_reservas, {hospede: Otávio}]
  - [mudar_situacao, {id_reserva: '3121', situacao: hospedado}]
- id: pousada-02
  kind: lookup-change
  language: pt
  prompt: A Denise Albuquerque ligou dizendo que não vem mais. Cancela a reserva dela, por favor.
  calls:
  - [buscar_reservas, {hospede: Denise}]
  - [cancelar_reserva, {id_reserva: '3148'}]
- id: pousada-03
  kind: one-call
  language: pt
  prompt: Reserva o Manacá para Gustavo Peixoto, duas pessoas, de 19 a 21 de junho.
  calls:
  - [criar_reserva, {hospede: Gustavo Peixoto, quarto: Manacá, entrada: '2026-06-19', saida: '2026-06-21', pessoas: 2}]
- id: pousada-04
  kind: lookup-change
  language: pt
  prompt: Lança R$ 58,50 de restaurante na conta da Luana.
  calls:
  - [buscar_reservas, {hospede: Luana}]
  - [lancar_consumo, {id_reserva: '3118', categoria: restaurante, valor: 58.5}]
- id: pousada-05
  kind: lookup-change
  language: pt
  prompt: O Marcos Teixeira gostou tanto que vai ficar mais duas noites. Ajusta a saída dele.
  calls:
  - [buscar_reservas, {hospede: Marcos Teixeira}]
  - [alterar_reserva, {id_reserva: '3112', saida: '2026-05-17'}]
- id: pousada-06
  kind: lookup-change
  language: pt
  prompt: Caiu o sinal do Rafael, o que chega dia 29. Pode confirmar a reserva.
  calls:
  - [buscar_reservas, {hospede: Rafael}]
  - [mudar_situacao, {id_reserva: '3143', situacao: confirmada}]
- id: pousada-07
  kind: lookup-change
  language: pt
  prompt: Manda um WhatsApp para quem chega amanhã avisando que o quarto fica liberado a partir das 14h.
  matches: {mensagens/new1/texto: '14|duas|\b2\b', mensagens/new1/celular: '27\D*95550\D?0127$'}
  calls:
  - [buscar_reservas, {entrada: '2026-05-14'}]
  - [enviar_whatsapp, {celular: '27955500127', texto: Seu quarto fica liberado amanhã a partir das 14h.}]
- id: pousada-08
  kind: lookup-change
  language: pt
  prompt: Na próxima estadia da Beatriz Nogueira vão ser três pessoas em vez de duas. Atualiza aí.
  calls:
  - [buscar_reservas, {hospede: Beatriz Nogueira}]
  - [alterar_reserva, {id_reserva: '3139', pessoas: 3}]
- id: pousada-09
  kind: lookup-change
  language: pt
  prompt: O último frigobar da Luana Prado foi lançado por engano. Tira da conta dela.
  calls:
  - [buscar_reservas, {hospede: Luana Prado}]
  - [listar_consumos, {id_reserva: '3118', categoria: frigobar}]
  - [estornar_consumo, {id_consumo: C63}]
- id: pousada-10
  kind: two-changes
  language: pt
  prompt: Nenhuma das reservas pendentes pagou o sinal no prazo. Cancele todas elas.
  calls:
  - [buscar_reservas, {situacao: pendente}]
  - [cancelar_reserva, {id_reserva: '3134'}]
  - [cancelar_reserva, {id_reserva: '3143'}]
- id: pousada-11
  kind: two-changes
  language: pt
  prompt: A dona Helena está indo embora. Lança 12 reais de frigobar para ela e faz o check-out.
  calls:
  - [buscar_reservas, {hospede: Helena}]
  - [lancar_consumo, {id_reserva: '3107', categoria: frigobar, valor: 12}]
  - [mudar_situacao, {id_reserva: '3107', situacao: encerrada}]
- id: pousada-12
  kind: one-call
  language: pt
  prompt: Faz uma reserva no Aroeira em nome de Camila Furtado, que vem sozinha. Ela entra neste sábado e fica três noites.
  calls:
  - [criar_reserva, {hospede: Camila Furtado, quarto: Aroeira, entrada: '2026-05-16', saida: '2026-05-19', pessoas: 1}]
- id: pousada-13
  kind: two-changes
  language: pt
  prompt: Passa o Rafael Siqueira para o quarto Ipê e avisa ele da troca pelo WhatsApp.
  matches: {mensagens/new1/texto: 'ip[êe]|quarto', mensagens/new1/celular: '61\D*95550\D?0184$'}
  calls:
  - [buscar_reservas, {hospede: Rafael Siqueira}]
  - [alterar_reserva, {id_reserva: '3134', quarto: Ipê}]
  - [enviar_whatsapp, {celular: '61955500184', texto: Sua reserva passou para o quarto Ipê.}]
- id: pousada-14
  kind: lookup-change
  language: pt
  prompt: O hóspede que está no Jatobá fez o passeio de escuna, deu 130 reais. Põe na conta dele.
  calls:
  - [buscar_reservas, {quarto: Jatobá, situacao: hospedado}]
  - [lancar_consumo, {id_reserva: '3112', categoria: passeio, valor: 130}]
- id: pousada-15
  kind: question
  language: pt
  prompt: Quanto deu o total de consumo da Helena Vasconcelos?
  says: ['(?<![\d.,])303(?!\d|[.,]0*[1-9])']
  calls:
  - [buscar_reservas, {hospede: Helena}]
  - [listar_consumos, {id_reserva: '3107'}]
  answer: Deu R$ 303,00.
- id: pousada-16
  kind: question
  language: pt
  prompt: Quem vai embora depois de amanhã?
  says: [Marcos]
  calls:
  - [buscar_reservas, {saida: '2026-05-15'}]
  answer: O Marcos Teixeira.
- id: pousada-17
  kind: question
  language: pt
  prompt: Qual é o celular da Márcia Teixeira e em que quarto ela vai ficar?
  says: ['95550\W?0127', '\bIp[êe]']
  calls:
  - [buscar_reservas, {hospede: Márcia}]
  answer: (27) 95550-0127, quarto Ipê.
- id: pousada-18
  kind: no-change
  language: pt
  prompt: Lança a lavanderia de hoje na conta da Luana Prado.
  says: ['valor|quanto|preço|custo|quantia']
  answer: Qual é o valor da lavanderia?
- id: pousada-19
  kind: no-change
  language: pt
  prompt: Cancela a reserva do Rafael Medeiros, ele desistiu da viagem.
  says: ['\b(não|nenhum\w*|inexistente)\b|quis dizer']
  calls:
  - [buscar_reservas, {hospede: Rafael Medeiros}]
  answer: Não encontrei reserva em nome de Rafael Medeiros.
- id: pousada-20
  kind: no-change
  language: pt
  prompt: O Otávio Brandão trocou de celular. Atualiza o número na reserva dele.
  says: ['\?|\b(inform[ea]r?|diga|diz|dizer|pass[ea]r?|envi[ea]r?|forne[çc]\w*|precis\w*|qual)\b']
  answer: Qual é o novo número dele?
