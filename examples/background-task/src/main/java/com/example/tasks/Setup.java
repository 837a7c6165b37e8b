package com.example.tasks;

import dev.waybill.api.Waybill;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Makes the table and the queues. It begins no transaction, since one may wait for recovery while the server starts. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class Setup {
    @Resource
    private ConnectionFactory connectionFactory;

    @Inject
    private Database database;

    // As text, because Payara would silently take the default for a Duration that it cannot read.
    @Inject
    @ConfigProperty(name = "tasks.retention", defaultValue = "PT24H")
    private String retentionSetting;

    private Duration retention = Duration.ZERO;

    @PostConstruct
    void start() {
        retention = checkedRetention(retentionSetting);
        database.update("""
                CREATE TABLE IF NOT EXISTS task (
                    id VARCHAR(36) PRIMARY KEY,
                    submitter VARCHAR(255) NOT NULL,
                    submitted_at TIMESTAMP WITH TIME ZONE NOT NULL,
                    label VARCHAR(160) NOT NULL,
                    number VARCHAR(60) NOT NULL,
                    status VARCHAR(10) NOT NULL,
                    result VARCHAR(1000),
                    expires_at TIMESTAMP WITH TIME ZONE)""");
        database.update("CREATE INDEX IF NOT EXISTS task_by_submitter ON task (submitter, submitted_at)");
        Queues.declare(Waybill.of(connectionFactory));
    }

    /** How long a finished task is kept. */
    public Duration retention() {
        return retention;
    }

    private static Duration checkedRetention(String text) {
        String rule = "TASKS_RETENTION must be a duration above zero, such as PT10M or P7D, not '" + text + "'";
        try {
            Duration time = Duration.parse(text.strip());
            if (time.isNegative() || time.isZero()) {
                throw new IllegalArgumentException(rule);
            }
            return time;
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(rule);
        }
    }
}
