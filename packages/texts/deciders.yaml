deciders:
  laya-english: {load: on_start}
  laya-multilingual: {load: on_demand}
  laya-typed-decisions: {load: on_demand}
  minilm: {load: on_start}
