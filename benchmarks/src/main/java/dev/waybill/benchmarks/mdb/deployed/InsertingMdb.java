package dev.waybill.benchmarks.mdb.deployed;

import jakarta.annotation.Resource;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Inserts a row with each message's number, under XA. */
public class InsertingMdb extends ConsumingMdb {
    @Resource(lookup = Names.DATA_SOURCE)
    private DataSource database;

    @Override
    void handle(byte[] body) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO handled VALUES (?)")) {
            insert.setInt(1, ByteBuffer.wrap(body).getInt());
            insert.executeUpdate();
        }
    }
}
