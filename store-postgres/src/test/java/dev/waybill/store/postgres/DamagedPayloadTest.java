package dev.waybill.store.postgres;

import static dev.waybill.engine.FailureAssertions.assertFails;

import dev.waybill.api.ErrorCode;
import dev.waybill.store.postgres.testing.Sql;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedPayloadTest extends StoreInternalsTestBase {
    DamagedPayloadTest() throws SQLException {
        super(TestDatabase.fresh());
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "substr(payload, 2)", "payload || payload"})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPayloadThatIsGoneOrOfAnotherSizeIsReported(String payload) throws SQLException {
        put("x".repeat(70_000), PLAIN);
        Sql.run(user, "UPDATE waybill.entries SET payload = " + payload);
        user.commit();

        assertFails(ErrorCode.STORE_DAMAGED, "lacks its payload", store.claimNext(Q)::payload);
    }
}
