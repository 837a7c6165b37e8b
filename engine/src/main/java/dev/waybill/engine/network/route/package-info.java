/** The directory of nodes, and the cheapest ways through it. */
@NullMarked
package dev.waybill.engine.network.route;

import org.jspecify.annotations.NullMarked;
