package com.example.commands;

import dev.waybill.api.Waybill;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import java.sql.SQLException;

/** Makes the tables and the queues. It begins no transaction, since one may wait for recovery while the server starts. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class Setup {
    @Resource
    private ConnectionFactory connectionFactory;

    @Inject
    private Database database;

    @PostConstruct
    void start() {
        try {
            database.createTables();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        Queues.declare(Waybill.of(connectionFactory));
    }
}
