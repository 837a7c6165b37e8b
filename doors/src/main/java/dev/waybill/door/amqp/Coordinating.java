package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** The link on which a client begins and ends transactions. Those that are open when it ends roll back. */
final class Coordinating implements Inlet.Taker {
    private final Set<Binary> declared = new HashSet<>();
    private final Visit visit;
    private final Transactions transactions;

    /** Qpid JMS reports AMQP's own 'rollback' as a transaction in doubt, and any other condition as a rollback. */
    private final boolean wantsCause;

    Coordinating(Visit visit, Transactions transactions, @Nullable Map<Symbol, Object> clientProperties) {
        wantsCause = clientProperties != null && "QpidJMS".equals(clientProperties.get(Words.PRODUCT));
        this.visit = visit;
        this.transactions = transactions;
    }

    @Override
    public void take(ProtonBuffer message, Inlet.Transfer transfer) {
        Object command = Sections.readCommand(message);
        if (command instanceof Declare declare && declare.getGlobalId() == null) {
            Binary id = transactions.begin();
            declared.add(id);
            transfer.answer(new Declared().setTxnId(id));
        } else if (command instanceof Discharge discharge) {
            declared.remove(discharge.getTxnId());
            try {
                discharge(transactions.remove(discharge.getTxnId()), discharge.getFail());
                transfer.answer(Accepted.getInstance());
            } catch (WaybillException e) {
                ErrorCondition cause = visit.refusal(e);
                transfer.answer(
                        new Rejected(wantsCause ? cause : Conditions.as(TransactionErrors.TRANSACTION_ROLLBACK, e)));
            }
        } else {
            throw new WaybillException(
                    ErrorCode.NOT_SUPPORTED,
                    "A coordinator takes only the declare and discharge of a local transaction");
        }
    }

    @Override
    public void end(Ending how) {
        Tidying.each(declared, transactions::abandon);
    }

    private static void discharge(OpenTransaction transaction, boolean fail) {
        if (fail) {
            transaction.rollBack();
        } else {
            transaction.commit();
        }
    }
}
