package dev.waybill.engine;

import dev.waybill.engine.store.AccountingContract;
import dev.waybill.engine.store.StoreContract;
import dev.waybill.engine.store.StoreFixture;
import org.junit.jupiter.api.Nested;

/** The suites that every store must pass. */
public abstract class AllContracts {
    /** The running test's data. */
    protected abstract StoreFixture fixture();

    @Nested
    @SideBySide
    class TheStore extends StoreContract {
        TheStore() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Accounting extends AccountingContract {
        Accounting() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Auditing extends AuditContract {
        Auditing() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class AuditIntegrity extends AuditIntegrityContract {
        AuditIntegrity() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Deliveries extends DeliveryContract {
        Deliveries() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Destinations extends DestinationContract {
        Destinations() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Access extends AccessContract {
        Access() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Identities extends IdentityContract {
        Identities() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Encryption extends EncryptionContract {
        Encryption() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Signing extends SigningContract {
        Signing() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class EndToEnd extends EndToEndContract {
        EndToEnd() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Naming extends NamingContract {
        Naming() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class QueueRules extends QueueRulesContract {
        QueueRules() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Receipting extends ReceiptContract {
        Receipting() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Journaling extends JournalContract {
        Journaling() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Subscribing extends SubscriberContract {
        Subscribing() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Propagating extends PropagationContract {
        Propagating() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class SendOptions extends SendOptionsContract {
        SendOptions() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Histories extends HistoryContract {
        Histories() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Selections extends SelectionContract {
        Selections() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Triggers extends TriggerContract {
        Triggers() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class TriggerRights extends TriggerAccessContract {
        TriggerRights() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Statuses extends StatusContract {
        Statuses() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Searches extends SearchContract {
        Searches() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Sweeps extends SweepContract {
        Sweeps() {
            super(fixture());
        }
    }

    @Nested
    @SideBySide
    class Transactions extends TransactionContract {
        Transactions() {
            super(fixture());
        }
    }
}
