package dev.waybill.door.amqp;

import dev.waybill.api.WaybillException;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transactions.TransactionErrors;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/** Waybill's failures as AMQP's. The {@code info} of each has Waybill's own code. */
final class Conditions {
    private static final Symbol CODE = Symbol.valueOf("waybill-code");

    private Conditions() {}

    static ErrorCondition of(WaybillException failure) {
        return as(
                switch (failure.code()) {
                    case ACCESS_DENIED, SIGNATURE_REFUSED -> AmqpError.UNAUTHORIZED_ACCESS;
                    case NO_SUCH_DESTINATION, INVALID_NAME, NO_RECIPIENT -> AmqpError.NOT_FOUND;
                    case FULL, BUSY, TOO_LARGE -> AmqpError.RESOURCE_LIMIT_EXCEEDED;
                    case INVALID_SELECTOR, INVALID_MESSAGE -> AmqpError.INVALID_FIELD;
                    case IN_USE -> AmqpError.RESOURCE_LOCKED;
                    case DISABLED -> AmqpError.NOT_ALLOWED;
                    case NOT_SUPPORTED -> AmqpError.NOT_IMPLEMENTED;
                    case ROLLED_BACK -> TransactionErrors.TRANSACTION_ROLLBACK;
                    default -> AmqpError.INTERNAL_ERROR;
                },
                failure);
    }

    static ErrorCondition as(Symbol condition, WaybillException failure) {
        return new ErrorCondition(
                condition, failure.getMessage(), Map.of(CODE, failure.code().name()));
    }

    /** The form that a JMS client turns into an {@code InvalidClientIDException}. */
    static ErrorCondition badClientId(WaybillException failure) {
        return new ErrorCondition(
                AmqpError.INVALID_FIELD,
                failure.getMessage(),
                Map.of(Symbol.valueOf("invalid-field"), Symbol.valueOf("container-id")));
    }
}
