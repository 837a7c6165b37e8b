/** JMS message selectors: conditions on headers and properties, in SQL's three-valued logic. */
@NullMarked
package dev.waybill.engine.selector;

import org.jspecify.annotations.NullMarked;
