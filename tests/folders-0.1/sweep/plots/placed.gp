set encoding utf8
set terminal svg size 640,392 font 'Helvetica,14' noenhanced background 'white'
set output "placed.svg"
set xlabel "Queue"
set ylabel "Placed"
set border 3 back linecolor '#444444'
set tics nomirror out
set style fill solid 1 border linecolor 'white'
set errorbars 1.5
set pointintervalbox 0.001
set rmargin 4
set key below Left reverse samplen 2 width 1 height 1
set grid ytics linetype 1 linecolor '#e4e4e4'
set xtics ("reject" 0, "fcfs" 1) scale 0
set xrange [-0.5:1.5]
set offsets 0, 0, graph 0.06, 0
set yrange [0:*]
plot "placed.dat" index 0 using 1:2:(0.8) with boxes linecolor '#0072B2' notitle
set terminal pdfcairo size 6.4in,3.92in font 'Helvetica,13' noenhanced
set output "placed.pdf"
replot
