/** Takes orders with no connection, and delivers them to a central node when there is one. */
@NullMarked
package com.example.sales;

import org.jspecify.annotations.NullMarked;
