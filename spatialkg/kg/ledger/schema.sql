-- The ledger: the documents of a store, and what lets a change be worked through without starting again.
-- Places, documents and units are numbered by digests, so no number depends on the order of arrival.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    iri TEXT NOT NULL,
    name TEXT NOT NULL,          -- the id that users see
    source TEXT NOT NULL,
    date TEXT,
    url TEXT,
    digest TEXT,                 -- of the input and the tagger: an unchanged document is skipped
    structured INTEGER NOT NULL,
    corrected INTEGER NOT NULL,  -- whether a correction applies to its present text
    relative INTEGER NOT NULL    -- whether it states directions or distances
);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE TABLE bodies (document INTEGER PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE corrections (document INTEGER PRIMARY KEY, body BLOB NOT NULL, basis BLOB NOT NULL);
-- The same corrections, sentence by sentence: see claims/patches.py. A patch outlasts its sentences.
CREATE TABLE patches (
    id INTEGER PRIMARY KEY, document INTEGER NOT NULL, source TEXT NOT NULL, placed INTEGER NOT NULL, body BLOB NOT NULL
);
CREATE INDEX patches_by_document ON patches (document);

CREATE TABLE sources (key TEXT PRIMARY KEY, path BLOB, digest TEXT, options TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE provenance (document INTEGER PRIMARY KEY, anonymous INTEGER, passages BLOB NOT NULL);
-- Digests of the names of all documents that were ever here, by which the store knows its own exports.
CREATE TABLE citations (digest INTEGER PRIMARY KEY);

CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    iri TEXT NOT NULL,
    label TEXT NOT NULL,
    folded TEXT NOT NULL,
    entry TEXT                   -- its gazref, if the gazetteer knows it
);
CREATE INDEX places_by_label ON places (folded);

CREATE TABLE mentions (
    place INTEGER, document INTEGER, name TEXT,
    own INTEGER NOT NULL,        -- whether the place belongs to the document
    mapped INTEGER NOT NULL,
    gazref TEXT, type TEXT, lat REAL, lon REAL, uncertainty REAL, wkt TEXT,
    PRIMARY KEY (place, document, name)
) WITHOUT ROWID;
CREATE INDEX mentions_by_document ON mentions (document);
CREATE INDEX mentions_on_maps ON mentions (place) WHERE mapped;

-- The gazetteer's places that are in the graph because `root` is mentioned.
CREATE TABLE surroundings (place INTEGER, root INTEGER, PRIMARY KEY (place, root)) WITHOUT ROWID;
-- The gazetteer's links from each place in the graph, whether or not the other end is in it.
CREATE TABLE ties (place INTEGER, other INTEGER, PRIMARY KEY (place, other)) WITHOUT ROWID;
CREATE INDEX ties_by_other ON ties (other);

-- Relation claims, turned so that a <= b. A claim is looked at from the places in `at_a` and `at_b`.
CREATE TABLE links (
    document INTEGER, name TEXT,
    a INTEGER NOT NULL, b INTEGER NOT NULL, label INTEGER NOT NULL,
    origin INTEGER NOT NULL, measured INTEGER NOT NULL, confidence REAL NOT NULL,
    at_a INTEGER, at_b INTEGER,
    PRIMARY KEY (document, name)
) WITHOUT ROWID;
CREATE INDEX links_by_pair ON links (a, b);
CREATE INDEX links_at_a ON links (at_a) WHERE at_a IS NOT NULL;
CREATE INDEX links_at_b ON links (at_b) WHERE at_b IS NOT NULL;

-- The plain triples of relative claims.
CREATE TABLE bearings (
    subject INTEGER, object INTEGER, property TEXT, document INTEGER,
    PRIMARY KEY (subject, object, property, document)
) WITHOUT ROWID;
CREATE INDEX bearings_by_document ON bearings (document);

-- Small networks that are closed one by one: see closure/units.py.
CREATE TABLE units (id INTEGER PRIMARY KEY, home INTEGER, seeds BLOB NOT NULL, members BLOB NOT NULL);
CREATE INDEX units_by_home ON units (home) WHERE home IS NOT NULL;
CREATE TABLE members (place INTEGER, unit INTEGER, PRIMARY KEY (place, unit)) WITHOUT ROWID;
CREATE TABLE disputes (unit INTEGER, statement BLOB, conflict BLOB NOT NULL, PRIMARY KEY (unit, statement)) WITHOUT ROWID;
CREATE TABLE derivations (
    unit INTEGER, a INTEGER, b INTEGER, label INTEGER NOT NULL, premises BLOB NOT NULL,
    PRIMARY KEY (unit, a, b)
) WITHOUT ROWID;
CREATE INDEX derivations_by_pair ON derivations (a, b);

-- Stored containment, with the first origin that gives it.
CREATE TABLE containment (part INTEGER, whole INTEGER, origin TEXT NOT NULL, PRIMARY KEY (part, whole)) WITHOUT ROWID;

CREATE TABLE entities (document INTEGER, name TEXT, folded TEXT NOT NULL, PRIMARY KEY (document, name)) WITHOUT ROWID;
CREATE INDEX entities_by_label ON entities (folded);
CREATE TABLE identities (document INTEGER NOT NULL, first TEXT NOT NULL, second TEXT NOT NULL);

-- The places of events, by the events' lemmas.
CREATE TABLE venues (document INTEGER, lemma TEXT, place INTEGER, PRIMARY KEY (document, lemma, place)) WITHOUT ROWID;
CREATE INDEX venues_by_lemma ON venues (lemma);

-- Certain whereabouts that are pinned in time, and so can clash: see presence/clashes.py.
CREATE TABLE fixes (
    document INTEGER, claim TEXT,
    entity TEXT NOT NULL, namesake TEXT, place INTEGER NOT NULL, event TEXT NOT NULL,
    present INTEGER NOT NULL, individual INTEGER NOT NULL, throughout INTEGER NOT NULL,
    moment TEXT, start TEXT, end TEXT,
    origin INTEGER NOT NULL, confidence REAL NOT NULL,
    PRIMARY KEY (document, claim)
) WITHOUT ROWID;

-- Conflicts between location claims (no document) and between one document's order claims.
CREATE TABLE clashes (document INTEGER, claims TEXT NOT NULL, disputed TEXT NOT NULL, premises BLOB NOT NULL);
