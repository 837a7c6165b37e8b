-- Written for H2 and PostgreSQL alike. Times are milliseconds since the epoch.

CREATE TABLE IF NOT EXISTS insurance_member (
    id                 VARCHAR(20) PRIMARY KEY,
    name               VARCHAR(100) NOT NULL,
    search_words       VARCHAR(500) NOT NULL,
    phone              VARCHAR(40) NOT NULL,
    demo               BOOLEAN NOT NULL,
    plan               VARCHAR(100) NOT NULL,
    street             VARCHAR(120) NOT NULL,
    city               VARCHAR(60) NOT NULL,
    state              VARCHAR(2) NOT NULL,
    zip                VARCHAR(10) NOT NULL,
    agreed_version     BIGINT DEFAULT 0 NOT NULL,
    last_version       BIGINT DEFAULT 0 NOT NULL,
    latest_change      VARCHAR(9),
    health_street      VARCHAR(120) NOT NULL,
    health_city        VARCHAR(60) NOT NULL,
    health_state       VARCHAR(2) NOT NULL,
    health_zip         VARCHAR(10) NOT NULL,
    health_version     BIGINT DEFAULT 0 NOT NULL,
    retirement_street  VARCHAR(120) NOT NULL,
    retirement_city    VARCHAR(60) NOT NULL,
    retirement_state   VARCHAR(2) NOT NULL,
    retirement_zip     VARCHAR(10) NOT NULL,
    retirement_version BIGINT DEFAULT 0 NOT NULL
);

CREATE TABLE IF NOT EXISTS insurance_change (
    reference          VARCHAR(9) PRIMARY KEY,
    member_id          VARCHAR(20) NOT NULL REFERENCES insurance_member (id),
    submitted_by       VARCHAR(255) NOT NULL,
    idempotency_key    VARCHAR(255),
    submitted_at       BIGINT NOT NULL,
    previous_street    VARCHAR(120) NOT NULL,
    previous_city      VARCHAR(60) NOT NULL,
    previous_state     VARCHAR(2) NOT NULL,
    previous_zip       VARCHAR(10) NOT NULL,
    street             VARCHAR(120) NOT NULL,
    city               VARCHAR(60) NOT NULL,
    state              VARCHAR(2) NOT NULL,
    zip                VARCHAR(10) NOT NULL,
    status             VARCHAR(20) NOT NULL,
    resolution         VARCHAR(20),
    settled_by         VARCHAR(255),
    restorable         BOOLEAN NOT NULL,
    order_version      BIGINT NOT NULL,
    ordered_at         BIGINT NOT NULL,
    order_street       VARCHAR(120) NOT NULL,
    order_city         VARCHAR(60) NOT NULL,
    order_state        VARCHAR(2) NOT NULL,
    order_zip          VARCHAR(10) NOT NULL,
    order_plan         VARCHAR(100),
    health_outcome     VARCHAR(20),
    health_reason      VARCHAR(500) NOT NULL,
    applied_plan       VARCHAR(100),
    offered_plans      VARCHAR(3100) NOT NULL,
    retirement_outcome VARCHAR(20),
    retirement_reason  VARCHAR(500) NOT NULL,
    -- Null unless a call-back is open.
    callback_opened_at BIGINT,
    claimed_by         VARCHAR(255),
    claim_lapses_at    BIGINT,
    unanswered_calls   INTEGER,
    last_unanswered_at BIGINT,
    CONSTRAINT insurance_change_once UNIQUE (submitted_by, idempotency_key)
);

CREATE INDEX IF NOT EXISTS insurance_change_submitted ON insurance_change (submitted_by, submitted_at DESC);
CREATE INDEX IF NOT EXISTS insurance_change_settled ON insurance_change (settled_by, ordered_at DESC);
CREATE INDEX IF NOT EXISTS insurance_change_open ON insurance_change (status, callback_opened_at, reference);
CREATE INDEX IF NOT EXISTS insurance_change_member ON insurance_change (member_id, status, order_version DESC);
