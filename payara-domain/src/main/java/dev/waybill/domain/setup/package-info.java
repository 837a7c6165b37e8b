/** The commands that set a domain up, and undo that. They run outside the server. */
@NullMarked
package dev.waybill.domain.setup;

import org.jspecify.annotations.NullMarked;
