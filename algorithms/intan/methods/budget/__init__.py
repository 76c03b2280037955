"""Which features to buy when measuring them costs money: Gorelik and Skripkin's feature dictionary."""
