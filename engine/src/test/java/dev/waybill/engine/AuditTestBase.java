package dev.waybill.engine;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.ExportVerifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** An engine whose queue {@code orders} is audited. */
abstract class AuditTestBase extends EngineTestBase {
    static final QueueSettings AUDITED = QueueSettings.defaults().withAudit(true);

    AuditTestBase(StoreFixture fixture) {
        super(fixture);
    }

    @BeforeEach
    void auditOrders() {
        engine.declare(APP, ORDERS, AUDITED);
    }

    AuditTrail trail() {
        return engine.audit(Principal.OWNER);
    }

    /** Follows the cursor to the end, and gives the oldest first. */
    List<AuditRecord> find(AuditQuery query) {
        List<AuditRecord> all = new ArrayList<>();
        Long cursor = null;
        do {
            var page = trail().search(query.withBefore(cursor));
            all.addAll(page.records());
            cursor = page.next();
        } while (cursor != null);
        Collections.reverse(all);
        return all;
    }

    List<AuditRecord> find(String action) {
        return find(AuditQuery.all().withAction(action).withLimit(AuditQuery.MAX_LIMIT));
    }

    void sendMany(int count) {
        Transaction transaction = engine.begin();
        for (int i = 0; i < count; i++) {
            message(ORDERS, "many").sendIn(transaction);
        }
        transaction.commit();
    }

    byte[] export(long fromSequence) throws IOException {
        var out = new ByteArrayOutputStream();
        trail().export(fromSequence, out);
        return out.toByteArray();
    }

    static AuditVerification verifyOffline(byte[] export, String... saved) throws IOException {
        return ExportVerifier.verify(new ByteArrayInputStream(export), List.of(saved));
    }
}
