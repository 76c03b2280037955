# Nearest centroid. Arguments arrive as seed=0 power=2.0.
use strict;
use warnings;

my %given = map { split /=/, $_, 2 } @ARGV;

sub rows {
    open my $file, "<", $_[0] or die "$_[0]: $!";
    return map { chomp; [split /,/] } <$file>;
}

my @train = rows("train.csv");
my @classes = map { $_->[0] } rows("classes.csv");

my (%sum, %size);
for my $row (0 .. $#train) {
    $size{$classes[$row]}++;
    $sum{$classes[$row]}[$_] += $train[$row][$_] for 0 .. $#{$train[$row]};
}

open my $output, ">", "output.csv" or die "output.csv: $!";
for my $row (rows("test.csv")) {
    my ($best, $least);
    for my $class (sort { $a <=> $b } keys %size) {
        my $distance = 0;
        $distance += abs($row->[$_] - $sum{$class}[$_] / $size{$class}) ** $given{power} for 0 .. $#$row;
        ($best, $least) = ($class, $distance) if !defined $least || $distance < $least;
    }
    print $output "$best\n";
}
close $output or die "output.csv: $!";
