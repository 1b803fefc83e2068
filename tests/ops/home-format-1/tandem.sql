BEGIN TRANSACTION;
CREATE TABLE documents (
    name TEXT NOT NULL, version INTEGER NOT NULL, document TEXT NOT NULL, note TEXT NOT NULL, created_at REAL NOT NULL,
    PRIMARY KEY (name, version)
);
INSERT INTO "documents" VALUES('packages',1,'{"packages": {}}','As shipped',1.79818425098694109915e+09);
INSERT INTO "documents" VALUES('router',1,'{"classes": {"chat": {"description": "Small talk.", "examples": [], "packages": [], "policy": {"effort": "", "thinking": null, "thinking_cap_tokens": null, "core": [], "coding": false}}}, "follow_up_examples": [], "stages": [], "package_threshold": 0.45, "note_share": 0.25, "missing_tools": ""}','As shipped',1.79818425098815345766e+09);
INSERT INTO "documents" VALUES('profiles',1,'{"default": "coding", "profiles": {"coding": {"description": "", "notes": true, "shadow": false, "default_class": "chat", "cards": [], "library": "off"}}, "clients": {}, "rules": []}','As shipped',1.79818425098867368692e+09);
INSERT INTO "documents" VALUES('roles',1,'{"roles": {"reasoner": {"kind": "reasoner", "served_by": "self", "mode": "on", "memory_claim_gib": 0.75, "window": "any", "preemptible": false, "latency_budget_ms": null, "fallback": "pass", "writes": "tokens", "tokenizer_sha256": null, "sharing": ["text"]}}, "in_decode_share": 0.1, "quiet_s": 120.0, "narrate_every_s": 10.0}','As shipped',1.79818425098911929133e+09);
INSERT INTO "documents" VALUES('deciders',1,'{"deciders": {}}','As shipped',1.79818425098951458927e+09);
INSERT INTO "documents" VALUES('packages',2,'{"packages": {"mine": {"kind": "task", "description": "", "source": "inline", "text": "My own rule.", "enabled": true, "max_tokens": 600, "general": false, "library": false, "requires_tools": null, "fallback": null}}}','Add my rule',1.79818425099008059506e+09);
CREATE TABLE evals (
    package TEXT NOT NULL, text_sha256 TEXT NOT NULL, model TEXT NOT NULL, result TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (package, text_sha256, model)
);
INSERT INTO "evals" VALUES('mine','0000000000000000000000000000000000000000000000000000000000000000','a-model','{"n": 2, "with": {"passed": 1}, "without": {"passed": 1}, "delta": 0, "verdict": "not shown"}',1.79818425099353623392e+09);
CREATE TABLE grants (digest TEXT PRIMARY KEY, used_at REAL NOT NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, fields TEXT NOT NULL);
INSERT INTO "journal" VALUES(1,1798180000.0,'turn','{"class": "chat", "packages": ["mine"]}');
CREATE TABLE journal_tags (tag TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (tag, id)) WITHOUT ROWID;
INSERT INTO "journal_tags" VALUES('class:chat',1);
INSERT INTO "journal_tags" VALUES('package:mine',1);
CREATE TABLE notes (digest TEXT PRIMARY KEY, text TEXT NOT NULL, used_at REAL NOT NULL);
INSERT INTO "notes" VALUES('afc18b1954b2afdd127f8d741c1f6578','

<tandem_note>
My own rule.
</tandem_note>',1.79818425099412226679e+09);
CREATE TABLE package_uses (hour INTEGER NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (hour, name));
INSERT INTO "package_uses" VALUES(499494,'mine',1);
CREATE TABLE proposal_decisions (id TEXT PRIMARY KEY, status TEXT NOT NULL, version INTEGER, at REAL NOT NULL);
INSERT INTO "proposal_decisions" VALUES('0000000000000001','rejected',NULL,1.79818425099223756788e+09);
CREATE TABLE sessions (
    key TEXT NOT NULL, variant TEXT NOT NULL, session TEXT NOT NULL, used_at REAL NOT NULL, UNIQUE (key, variant)
);
INSERT INTO "sessions" VALUES('dbac0fd6802b97bbe65c433b3a4513bb','v','{"id": "dbac0fd6802b", "class": "chat", "live": ["mine"], "notes": [[0, "afc18b1954b2afdd127f8d741c1f6578"]], "grant": "000000000000000000000000", "latest_packages": ["mine"]}',1.79818425099412226679e+09);
CREATE TABLE shipped (name TEXT PRIMARY KEY, document TEXT NOT NULL);
INSERT INTO "shipped" VALUES('packages','{"packages": {}}');
INSERT INTO "shipped" VALUES('router','{"classes": {"chat": {"description": "Small talk.", "examples": [], "packages": [], "policy": {"effort": "", "thinking": null, "thinking_cap_tokens": null, "core": [], "coding": false}}}, "follow_up_examples": [], "stages": [], "package_threshold": 0.45, "note_share": 0.25, "missing_tools": ""}');
INSERT INTO "shipped" VALUES('profiles','{"default": "coding", "profiles": {"coding": {"description": "", "notes": true, "shadow": false, "default_class": "chat", "cards": [], "library": "off"}}, "clients": {}, "rules": []}');
INSERT INTO "shipped" VALUES('roles','{"roles": {"reasoner": {"kind": "reasoner", "served_by": "self", "mode": "on", "memory_claim_gib": 0.75, "window": "any", "preemptible": false, "latency_budget_ms": null, "fallback": "pass", "writes": "tokens", "tokenizer_sha256": null, "sharing": ["text"]}}, "in_decode_share": 0.1, "quiet_s": 120.0, "narrate_every_s": 10.0}');
INSERT INTO "shipped" VALUES('deciders','{"deciders": {}}');
CREATE TABLE worker_steps (key TEXT PRIMARY KEY, steps TEXT NOT NULL, used_at REAL NOT NULL);
CREATE INDEX journal_by_kind ON journal (kind, id);
CREATE INDEX sessions_by_use ON sessions (used_at);
COMMIT;
PRAGMA user_version = 1;
