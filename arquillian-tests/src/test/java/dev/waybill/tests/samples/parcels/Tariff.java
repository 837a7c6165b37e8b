package dev.waybill.tests.samples.parcels;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Shows what a handler's thread may do, and takes long enough over a tonne for a test to stop the server meanwhile. */
@Stateless
public class Tariff {
    public static final int TONNE = 1_000_000;

    @Resource
    private SessionContext session;

    @Resource
    private DataSource database;

    public String price(int grams) {
        if (grams <= 0) {
            throw new IllegalArgumentException("A parcel must weigh something");
        }
        try {
            if (grams == TONNE) {
                System.out.println("weighing began");
                Thread.sleep(2000);
            }
            try (Connection connection = database.getConnection()) {
                return "%d cents from %s, for %s, by %s"
                        .formatted(
                                grams / 10,
                                connection.getMetaData().getDatabaseProductName(),
                                session.lookup("java:app/AppName"),
                                session.getCallerPrincipal().getName());
            }
        } catch (InterruptedException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
