package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Names;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** What a source's filters ask for. */
record Filters(Selector selector, boolean noLocal) {
    private static final Set<Object> SELECTOR =
            Set.of(Symbol.valueOf("apache.org:selector-filter:string"), UnsignedLong.valueOf(0x468C_0000_0004L));
    private static final Set<Object> NO_LOCAL =
            Set.of(Symbol.valueOf("apache.org:no-local-filter:list"), UnsignedLong.valueOf(0x468C_0000_0003L));

    /** AMQP would let it ignore other filters, but few clients check, and they would consume what they did not ask for. */
    static Filters of(@Nullable Map<Symbol, Object> filters) {
        String selector = null;
        boolean noLocal = false;
        for (Map.Entry<Symbol, Object> filter :
                requireNonNullElse(filters, Map.<Symbol, Object>of()).entrySet()) {
            if (filter.getValue() instanceof DescribedType type && isOneOf(NO_LOCAL, type)) {
                noLocal = true;
            } else if (selector == null
                    && filter.getValue() instanceof DescribedType type
                    && isOneOf(SELECTOR, type)
                    && type.getDescribed() instanceof String text) {
                selector = text;
            } else if (filter.getValue() != null) {
                throw new WaybillException(
                        ErrorCode.NOT_SUPPORTED,
                        "The filter %s is not supported. A source can have one apache.org:selector-filter:string, and apache.org:no-local-filter:list"
                                .formatted(Names.quote(String.valueOf(filter.getKey()))));
            }
        }
        return new Filters(selector == null ? Selector.ALL : Selector.parse(selector), noLocal);
    }

    private static boolean isOneOf(Set<Object> descriptors, DescribedType type) {
        return type.getDescriptor() != null && descriptors.contains(type.getDescriptor());
    }
}
