package dev.waybill.tests.samples.domain;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.EJBException;
import jakarta.ejb.Remote;
import jakarta.ejb.Schedule;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;

/**
 * Does what makes a boot hard to recover in: XA work as it starts, a persistent timer, which takes XA work even earlier,
 * and a remote view, which starts the ORB and so changes the name on the server's branches.
 */
@Singleton
@Startup
@Remote(BusyAtBoot.View.class)
public class BusyAtBoot {
    public interface View {
        void yearly();
    }

    @Resource(lookup = "jdbc/a")
    DataSource a;

    @Resource(lookup = "jdbc/b")
    DataSource b;

    @PostConstruct
    void countTheBoot() {
        for (DataSource database : List.of(a, b)) {
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.executeUpdate("insert into boots values (1)");
            } catch (SQLException e) {
                throw new EJBException(e);
            }
        }
    }

    @Schedule(month = "1", dayOfMonth = "15")
    public void yearly() {}
}
