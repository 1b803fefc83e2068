# Model-labelled, and all made up.
name: home
kind: tables
half: tune
system: You are the assistant of a smart home, and control its devices, heating and routines with the tools. Temperatures are in Celsius and times are 24-hour
  HH:MM.
tables:
  devices:
  - {device_id: d14, name: Ceiling light, room: Kitchen, power: 'on', watts: '18'}
  - {device_id: d27, name: Coffee machine, room: Kitchen, power: 'off', watts: '1250'}
  - {device_id: d31, name: Floor lamp, room: Living room, power: 'on', watts: '12'}
  - {device_id: d38, name: TV, room: Living room, power: 'on', watts: '95'}
  - {device_id: d42, name: Ceiling light, room: Bedroom, power: 'on', watts: '15'}
  - {device_id: d56, name: Humidifier, room: Bedroom, power: 'off', watts: '30'}
  - {device_id: d63, name: Desk fan, room: Office, power: 'on', watts: '40'}
  - {device_id: d69, name: Printer, room: Office, power: 'off', watts: '310'}
  - {device_id: d75, name: Towel warmer, room: Bathroom, power: 'off', watts: '480'}
  - {device_id: d88, name: Dehumidifier, room: Basement, power: 'on', watts: '265'}
  thermostats:
  - {thermostat_id: t3, room: Living room, current_temp: '20.5', target_temp: '21'}
  - {thermostat_id: t5, room: Bedroom, current_temp: '18.5', target_temp: '18'}
  - {thermostat_id: t6, room: Office, current_temp: '19.5', target_temp: '19'}
  - {thermostat_id: t8, room: Bathroom, current_temp: '22.5', target_temp: '22'}
  - {thermostat_id: t9, room: Nursery, current_temp: '20.4', target_temp: '20'}
  routines:
  - {routine_id: r11, name: Wake up, time: '06:45', days: weekdays, status: active}
  - {routine_id: r17, name: Water the lawn, time: '05:30', days: daily, status: active}
  - {routine_id: r23, name: Robot vacuum, time: '10:15', days: weekdays, status: active}
  - {routine_id: r29, name: Holiday lights, time: '17:00', days: daily, status: paused}
  - {routine_id: r34, name: Movie night, time: '20:30', days: weekends, status: active}
  - {routine_id: r46, name: Lock up, time: '23:10', days: daily, status: active}
tools:
- name: find_devices
  description: List devices, optionally filtered by name or room.
  does: find
  table: devices
  arguments: {'name?': string, 'room?': string}
- name: set_power
  description: Switch a device on or off.
  does: update
  table: devices
  arguments: {device_id: string, power: ['on', 'off']}
- name: get_thermostats
  description: List thermostats with their current and target temperature, optionally for one room.
  does: find
  table: thermostats
  arguments: {'room?': string}
- name: set_temperature
  description: Set a thermostat's target temperature.
  does: update
  table: thermostats
  arguments: {thermostat_id: string, target_temp: number}
- name: find_routines
  description: List routines, optionally filtered by name.
  does: find
  table: routines
  arguments: {'name?': string}
- name: create_routine
  description: Create a new routine.
  does: add
  table: routines
  arguments: {name: string, time: string, days: [daily, weekdays, weekends]}
  sets: {status: active}
- name: update_routine
  description: Change a routine's time, or pause or resume it.
  does: update
  table: routines
  arguments: {routine_id: string, 'time?': string, 'status?': [active, paused]}
- name: delete_routine
  description: Delete a routine for good.
  does: delete
  table: routines
  arguments: {routine_id: string}
tasks:
- id: home-01
  kind: one-call
  prompt: Switch on device d69.
  calls:
  - [set_power, {device_id: d69, power: 'on'}]
- id: home-02
  kind: one-call
  prompt: I need a new routine called "Feed the fish", every day at 18:20.
  matches:
    routines/new1/name: ^\W*feed the fish\W*$
  calls:
  - [create_routine, {name: Feed the fish, time: '18:20', days: daily}]
- id: home-03
  kind: lookup-change
  prompt: Could you turn the coffee machine on?
  calls:
  - [find_devices, {name: Coffee machine}]
  - [set_power, {device_id: d27, power: 'on'}]
- id: home-04
  kind: lookup-change
  prompt: I left the ceiling light on in the bedroom. Turn it off, please.
  calls:
  - [find_devices, {name: Ceiling light, room: Bedroom}]
  - [set_power, {device_id: d42, power: 'off'}]
- id: home-05
  kind: lookup-change
  prompt: It's chilly in the office. Put its thermostat two degrees above what it's set to now.
  calls:
  - [get_thermostats, {room: Office}]
  - [set_temperature, {thermostat_id: t6, target_temp: 21}]
- id: home-06
  kind: lookup-change
  prompt: The Wake up routine is too early for me, make it 07:15.
  calls:
  - [find_routines, {name: Wake up}]
  - [update_routine, {routine_id: r11, time: '07:15'}]
- id: home-07
  kind: lookup-change
  prompt: We've sold the robot vacuum, so delete its routine.
  calls:
  - [find_routines, {name: vacuum}]
  - [delete_routine, {routine_id: r23}]
- id: home-08
  kind: two-changes
  prompt: Turn off the TV and the floor lamp.
  calls:
  - [find_devices, {room: Living room}]
  - [set_power, {device_id: d38, power: 'off'}]
  - [set_power, {device_id: d31, power: 'off'}]
- id: home-09
  kind: two-changes
  prompt: 'I''m about to have a bath: towel warmer on, and the bathroom heating to 24.'
  calls:
  - [find_devices, {name: Towel warmer}]
  - [set_power, {device_id: d75, power: 'on'}]
  - [get_thermostats, {room: Bathroom}]
  - [set_temperature, {thermostat_id: t8, target_temp: 24}]
- id: home-10
  kind: question
  prompt: How warm is it in the nursery right now?
  says: ['(?<![\d.,])20[.,]4(?!\d|[.,]0*[1-9])']
  calls:
  - [get_thermostats, {room: Nursery}]
  answer: 20.4 °C
- id: home-11
  kind: question
  prompt: How many watts do the two ceiling lights use together?
  says: ['(?<![\d.,])33(?!\d|[.,]0*[1-9])']
  calls:
  - [find_devices, {name: Ceiling light}]
  answer: 33 W
- id: home-12
  kind: no-change
  prompt: If the lawn watering runs later than 08:00, pause it. Either way, tell me what time it is set for.
  says: ['(?<!\d)0?5[:.h]30']
  calls:
  - [find_routines, {name: lawn}]
  answer: 05:30
- id: home-02-fr
  kind: one-call
  language: fr
  prompt: Il me faut une nouvelle routine nommée « Feed the fish », tous les jours à 18:20.
  matches:
    routines/new1/name: ^\W*feed the fish\W*$
  calls:
  - [create_routine, {name: Feed the fish, time: '18:20', days: daily}]
- id: home-03-de
  kind: lookup-change
  language: de
  prompt: Kannst du bitte das Gerät „Coffee machine“ einschalten?
  calls:
  - [find_devices, {name: Coffee machine}]
  - [set_power, {device_id: d27, power: 'on'}]
- id: home-05-es
  kind: lookup-change
  language: es
  prompt: Hace frío en la habitación «Office». Sube su termostato dos grados por encima de lo que tiene programado ahora.
  calls:
  - [get_thermostats, {room: Office}]
  - [set_temperature, {thermostat_id: t6, target_temp: 21}]
- id: home-06-ja
  kind: lookup-change
  language: ja
  prompt: 「Wake up」ルーティンが早すぎるので、07:15 に変更してください。
  calls:
  - [find_routines, {name: Wake up}]
  - [update_routine, {routine_id: r11, time: '07:15'}]
- id: home-08-ru
  kind: two-changes
  language: ru
  prompt: Выключи устройства «TV» и «Floor lamp».
  calls:
  - [find_devices, {room: Living room}]
  - [set_power, {device_id: d38, power: 'off'}]
  - [set_power, {device_id: d31, power: 'off'}]
- id: home-10-zh
  kind: question
  language: zh
  prompt: “Nursery”房间现在是多少度？
  says: ['(?<![\d.,])20[.,]4(?!\d|[.,]0*[1-9])']
  calls:
  - [get_thermostats, {room: Nursery}]
  answer: 20.4 °C
