-- It has no foreign key: adding one would wait for any transaction that a crash left in doubt on insurance_change.
CREATE TABLE IF NOT EXISTS insurance_notice (
    reference  VARCHAR(9) PRIMARY KEY,
    written_at BIGINT NOT NULL,
    letter     VARCHAR(4000) NOT NULL
);
